#include "tune/replay/name_meaning.hpp"

#include "os/strings.hpp"

#include <clgauge/detail/spelling.hpp>

namespace clgauge::detail {
namespace {

/// `list` has words with a space between them.
bool is_among(std::string_view word, std::string_view list) {
    for (std::size_t start = 0; start < list.size();) {
        const std::size_t end = std::min(list.find(' ', start), list.size());
        if (list.substr(start, end - start) == word) {
            return true;
        }
        start = end + 1;
    }
    return false;
}

/// Holds the words of `kernel_time`, `KernelTime` or `Kernel time (µs)` in lower case. A slash is the word "per".
class NameWords {
public:
    explicit NameWords(std::string_view name) {
        const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
        const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
        bool starts_word = true;
        for (std::size_t i = 0; i < name.size(); ++i) {
            if (starts_with(name.substr(i), "（") || starts_with(name.substr(i), "）")) {
                i += std::string_view{"（"}.size() - 1;
                starts_word = true;
                continue;
            }
            const char letter = name[i];
            if (!is_lower(letter) && !is_upper(letter) && (letter < '0' || letter > '9') &&
                static_cast<unsigned char>(letter) < 0x80) {
                if (letter == '/') {
                    words_.emplace_back("per");
                }
                starts_word = true;
                continue;
            }
            if (starts_word || (is_upper(letter) && is_lower(name[i - 1]))) {
                words_.emplace_back();
            }
            starts_word = false;
            words_.back() += lower_case({&letter, 1});
        }
    }

    bool has(std::string_view list) const {
        return std::any_of(words_.begin(), words_.end(), [&](const std::string& word) { return is_among(word, list); });
    }

    /// Returns the word that says what the thing is: "time" in `mean time per call`, but "steps" in `time_steps`.
    std::string noun() const {
        auto end = std::find(words_.begin(), words_.end(), "per");
        const auto is_qualifier = [](const std::string& word) {
            return unit_of_time(word) || parse_exactly<unsigned>(word) ||
                   is_among(word, "in m j w mj uj mw c °c mean avg average median min max total");
        };
        while (end - words_.begin() > 1 && is_qualifier(end[-1])) {
            --end;
        }
        return end != words_.begin() ? end[-1] : "";
    }

    /// A lone `s` is more often a dimension than seconds.
    bool ends_in_time_unit() const {
        return !words_.empty() && words_.back() != "s" && unit_of_time(words_.back()) && !has("per");
    }

    bool is_rate() const {
        return words_.size() > 2 && words_.end()[-2] == "per" &&
               (unit_of_time(words_.back()) || is_among(words_.back(), "w watt j joule"));
    }

    std::string joined() const {
        std::string all;
        for (const std::string& word : words_) {
            all += word;
        }
        return all;
    }

private:
    std::vector<std::string> words_;
};

bool names_a_time(const NameWords& words) {
    return is_among(words.noun(), "time runtime walltime exectime cputime gputime duration latency elapsed") ||
           (words.ends_in_time_unit() && !words.has("timeout sleep delay interval period deadline limit budget"));
}

Better better_by_name(const NameWords& words) {
    const std::string noun = words.noun();
    if (names_a_time(words) || is_among(noun, "energy joules power watts consumption usage cost loss cycles edp")) {
        return Better::less;
    }
    const bool is_gain =
        words.is_rate() || ends_with(noun, "flops") ||
        is_among(noun, "gops gbps mbps fps throughput bandwidth speedup fitness efficiency accuracy") ||
        is_among(words.joined(), "speedup framerate frameperrate");
    return is_gain && !words.has("inverse inv reciprocal") ? Better::more : Better::unknown;
}

/// These are the columns that KTT writes after the parameters: NVIDIA's counters, and what the compiler reports.
bool names_a_counter(const std::string& lower, const NameWords& words) {
    constexpr std::array starts{"maximum work-group size",
                                "local memory size",
                                "private memory size",
                                "constant memory size",
                                "registers count",
                                "inst_executed",
                                "inst_fp_",
                                "flop_count_"};
    return lower.find("__") != std::string::npos || is_among(words.noun(), "utilization transactions occupancy") ||
           std::any_of(starts.begin(), starts.end(), [&](const char* start) { return starts_with(lower, start); });
}

} // namespace

NameKind kind_of_name(std::string_view name) {
    constexpr std::array<std::pair<NameKind, std::string_view>, 6> whole_names{{
        {NameKind::status, "status invalidity validity valid isvalid correct correctness ok passed success verified"},
        {NameKind::error, "error errormessage failed failure"},
        {NameKind::label, "kernel kernelname name test benchmark device devicename gpu host"},
        {NameKind::index, "index idx id no row run trial unnamed0"},
        {NameKind::note,
         "note notes comment comments remark remarks description reason timestamp date datetime times runtimes"},
        {NameKind::detail, "registers regs"},
    }};
    const NameWords words{name};
    const std::string joined = words.joined();
    for (const auto& [kind, list] : whole_names) {
        if (is_among(joined, list)) {
            return kind;
        }
    }
    if (starts_with(joined, "globalsize") || starts_with(joined, "localsize")) {
        return NameKind::size;
    }
    if (names_a_counter(lower_case(name), words) || words.has("stddev stdev variance") ||
        is_among(words.noun(), "std temperature")) {
        return NameKind::detail;
    }
    if (names_a_time(words)) {
        const bool is_aside =
            words.has("compile compilation build benchmark framework strategy search verification validation overhead");
        return is_aside ? NameKind::detail : NameKind::time;
    }
    const bool is_quantity =
        better_by_name(words) != Better::unknown || is_among(joined, "value objective result score perf performance");
    return is_quantity ? NameKind::quantity : NameKind::unknown;
}

Better better_of(std::string_view name, std::string_view unit) {
    if (unit_of_time(unit) || is_among(unit, "J mJ W mW B")) {
        return Better::less;
    }
    const Better by_unit = better_by_name(NameWords{unit});
    return by_unit != Better::unknown ? by_unit : better_by_name(NameWords{name});
}

std::optional<UnitOfTime> unit_of_time(std::string_view unit) {
    // The benchmark hub's files say "miliseconds".
    constexpr std::array<std::pair<UnitOfTime, std::string_view>, 4> spellings{{
        {{"ns", 1}, "ns nsec nanoseconds"},
        {{"µs", 1e3}, "us \u00B5s \u03BCs usec microseconds"},
        {{"ms", 1e6}, "ms msec millis milliseconds miliseconds"},
        {{"s", 1e9}, "s sec secs second seconds"},
    }};
    const std::string lower = lower_case(unit);
    for (const auto& [found, list] : spellings) {
        if (is_among(lower, list)) {
            return found;
        }
    }
    return std::nullopt;
}

AskedObjective::AskedObjective(const std::string& text, const std::vector<std::string>& names) {
    std::string_view rest = text;
    if (std::find(names.begin(), names.end(), text) == names.end()) {
        better = take_prefix(rest, "min:") ? Better::less : take_prefix(rest, "max:") ? Better::more : Better::unknown;
    }
    name = rest;
    auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) {
        found = std::find_if(names.begin(), names.end(),
                             [lower = lower_case(name)](const std::string& each) { return lower_case(each) == lower; });
    }
    if (found != names.end() && !name.empty()) {
        index = static_cast<std::size_t>(found - names.begin());
    }
}

} // namespace clgauge::detail
