// search [--seeds=N] FILE.csv...: how near the default strategy comes to each recorded optimum, and how long it thinks.
#include "tune/search/search.hpp"
#include "tune/replay/recorded_space.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <limits>

namespace {

using namespace clgauge::detail;

constexpr double none = std::numeric_limits<double>::infinity();

/// CPU time, so that other work on the machine does not count.
double thread_milliseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

struct Figures {
    double at_100 = 0; ///< optimum / found
    double at_200 = 0;
    double mean_ms = 0;
    double worst_ms = 0;
};

Figures mean_of(const std::vector<Figures>& all) {
    const auto count = static_cast<double>(all.size());
    Figures mean;
    for (const Figures& figures : all) {
        mean.at_100 += figures.at_100 / count;
        mean.at_200 += figures.at_200 / count;
        mean.mean_ms += figures.mean_ms / count;
        mean.worst_ms = std::max(mean.worst_ms, figures.worst_ms);
    }
    return mean;
}

void print(const std::string& name, const Figures& figures) {
    std::printf("%-32s %8.4f %8.4f %8.2f %8.2f\n", name.c_str(), figures.at_100, figures.at_200, figures.mean_ms,
                figures.worst_ms);
}

Figures replay(const RecordedSpace& recorded, double optimum, std::uint64_t seed) {
    const auto search = make_search(Strategy::model, recorded.space, seed);
    Figures figures;
    double best = none;
    for (int evaluation = 1; evaluation <= 200; ++evaluation) {
        const double start = thread_milliseconds();
        const auto point = search->next();
        if (!point) {
            break;
        }
        const std::optional<double> value = recorded.values.at(*point);
        search->tell(*point, value);
        const double step = thread_milliseconds() - start;
        figures.mean_ms += (step - figures.mean_ms) / evaluation;
        figures.worst_ms = std::max(figures.worst_ms, step);
        best = std::min(best, value.value_or(none));
        figures.at_100 = evaluation <= 100 ? optimum / best : figures.at_100;
        figures.at_200 = optimum / best;
    }
    return figures;
}

Figures replay_file(const std::string& path, std::uint64_t seeds) {
    const RecordedSpace recorded = read_recorded_space(path, "", DecimalMark::unknown);
    double optimum = none;
    for (const auto& [point, value] : recorded.values) {
        optimum = std::min(optimum, value.value_or(none));
    }
    std::vector<Figures> runs;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        Figures figures = replay(recorded, optimum, seed);
        // A virtual machine bills its own pauses as CPU time. A seed repeats its steps, so a slow one is slow twice.
        constexpr double suspect_ms = 10;
        if (figures.worst_ms > suspect_ms) {
            figures.worst_ms = std::min(figures.worst_ms, replay(recorded, optimum, seed).worst_ms);
        }
        runs.push_back(figures);
    }
    return mean_of(runs);
}

void time_a_large_space() {
    const double start = thread_milliseconds();
    Space space;
    space.axes.assign(9, {"digit", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}});
    space.allows = [](const Coordinates& p) { return p[0] == p[1] && p[2] == p[3] && p[4] == p[5] && p[6] == p[7]; };
    const auto search = make_search(Strategy::model, space, 0);
    std::printf("10^9 points, 1 in 10,000 allowed:");
    for (int count = 1; count <= 20; ++count) {
        if (const auto point = search->next()) {
            search->tell(*point, point->front() + point->back());
        }
        if (count == 1 || count == 20) {
            std::printf(" point %d after %.1f ms%s", count, thread_milliseconds() - start, count == 1 ? "," : "\n");
        }
    }
}

} // namespace

int main(int argc, char** argv) try {
    std::vector<std::string> paths{argv + 1, argv + argc};
    const std::string flag = "--seeds=";
    int seeds = 30;
    if (!paths.empty() && paths.front().rfind(flag, 0) == 0) {
        seeds = std::stoi(paths.front().substr(flag.size()));
        paths.erase(paths.begin());
    }
    if (paths.empty() || seeds < 1) {
        std::fputs("usage: search [--seeds=N] FILE.csv...\n", stderr);
        return 2;
    }
    std::printf("%-32s %8s %8s %8s %8s\n", "optimum / found", "at 100", "at 200", "mean ms", "worst ms");
    std::vector<Figures> spaces;
    for (const std::string& path : paths) {
        spaces.push_back(replay_file(path, static_cast<std::uint64_t>(seeds)));
        print(std::filesystem::path{path}.stem().string(), spaces.back());
    }
    print("all", mean_of(spaces));
    time_a_large_space();
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
