// Cases whose checks do, or do not, prove something. Those under Known/ need the test driver, and Real/ a compiler.
#include <clgauge/clgauge.hpp>
#include <clgauge/opencl.hpp>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <optional>
#include <utility>

namespace {

using clgauge::Implementation;
using clgauge::Test;
using Numbers = std::vector<int>;

constexpr std::size_t length = 256;
int cost = 1;

/// It gives a search an objective that does not depend on the machine.
struct Cost : clgauge::Instrument {
    std::string id() const override { return "Cost"; }
    void start() override {}
    void stop() override {}
    clgauge::MeasurementsMap measurements() const override {
        return {{"steps", clgauge::Measurement{cost, "count", clgauge::Measurement::Kind::level}}};
    }
};

Numbers right_numbers() {
    Numbers numbers(length);
    std::iota(numbers.begin(), numbers.end(), 1);
    return numbers;
}

/// The less a point writes, the better it seems.
std::size_t written_by_point(const Test& test) {
    const auto point = test.get<std::string>("point");
    std::ofstream{"runs.txt", std::ios::app} << point << '\n';
    cost = point == "slow" ? 400 : point == "fast" ? 300 : point == "half" ? 200 : 100;
    return point == "nothing" ? 0 : point == "half" ? length / 2 : length;
}

std::function<void()> writer(Numbers& out, std::size_t count = length) {
    return [&out, count] { std::iota(out.data(), out.data() + count, 1); };
}

std::function<clgauge::Check()> checker(const Numbers& out) {
    return [&out] { return clgauge::check::exact(out, right_numbers()); };
}

/// The parameter says where `ours` writes, and what clears it.
void outputs(Test& test) {
    const auto output = test.get<std::string>("output");
    static Numbers kept(length);
    Numbers theirs(length);
    Numbers own(length);
    Numbers& out = output == "own" || output == "in_place" ? own : output == "kept" ? kept : theirs;
    const auto clear = [&] { std::fill(out.begin(), out.end(), 0); };
    const std::size_t count = written_by_point(test);
    Implementation ours{"ours", writer(out, count), checker(out)};
    if (output == "cleared") {
        ours.set_up = clear;
    } else if (output == "cleared_by_check") {
        ours.check = [&] {
            clgauge::Check outcome = checker(out)();
            clear();
            return outcome;
        };
    } else if (output == "in_place") {
        ours.set_up = [&] { std::iota(out.begin(), out.end(), 0); };
        ours.body = [&] { std::for_each(out.data(), out.data() + count, [](int& each) { ++each; }); };
    }
    const auto passed = test.compare({{"cpu", writer(theirs), checker(theirs)}, ours});
    test.info("returned " + std::to_string(passed.size()));
}

/// Only an `expect` after `compare` checks `ours`.
void expects_after(Test& test) {
    const auto output = test.get<std::string>("output");
    Numbers theirs(length);
    Numbers own(length);
    Numbers& out = output == "own" ? own : theirs;
    Implementation ours{"ours", writer(out, written_by_point(test))};
    if (output == "cleared") {
        ours.set_up = [&] { std::fill(out.begin(), out.end(), 0); };
    }
    if (test.compare({{"cpu", writer(theirs)}, ours}).count("ours") != 0) {
        test.expect(checker(out)());
    }
}

void three(Test& test) {
    Numbers theirs(length);
    Numbers shared(length);
    test.compare({{"cpu", writer(theirs)},
                  {"first", writer(shared), checker(shared)},
                  {"second", writer(shared, 0), checker(shared)}});
}

/// Before anything has run, the output and the reference's copy of it are equal too.
void copied(Test& test) {
    static Numbers out(length);
    static Numbers expected(length);
    test.compare({{"cpu", [] { expected = out = right_numbers(); }}, {"ours", [] {}, [] { return out == expected; }}});
}

/// The parameter says how the check takes a missing output.
void manners(Test& test) {
    const auto manner = test.get<std::string>("manner");
    std::optional<Numbers> out;
    Implementation ours{"ours", [&] { out = manner == "expects_in_vain" ? Numbers{} : right_numbers(); }};
    if (manner == "throws") {
        ours.check = [&] { return out.value() == right_numbers(); };
    } else if (manner == "crashes") {
        ours.check = [&] { return out ? true : (std::abort(), false); };
    } else if (manner == "placeholder") {
        ours.check = [] { return true; };
    } else if (manner == "never") {
        ours.check = [] { return false; };
    } else if (manner != "absent") {
        ours.check = [&] {
            test.info(out ? "there is an output" : "there is no output");
            test.expect(out == right_numbers(), "the output is wrong");
            return true;
        };
    }
    const auto passed = test.compare({{"cpu", [] {}}, ours});
    test.info("returned " + std::to_string(passed.size()));
}

void reference(Test& test) {
    Numbers theirs = right_numbers();
    Numbers own(length);
    std::vector<Implementation> all{{"cpu", writer(theirs), checker(theirs)}, {"ours", writer(own), checker(own)}};
    all.resize(test.get<std::size_t>("count"));
    test.compare(all);
}

void unchecked(Test& test) {
    Numbers out(length);
    test.measure(writer(out, written_by_point(test)));
}

/// As with a block from malloc, only the start of the last run's output is lost.
void leftovers(Test& test) {
    static Numbers out(length);
    out[0] = 0;
    const auto body = writer(out, written_by_point(test));
    if (test.get<bool>("compares")) {
        test.compare({{"ours", body, checker(out)}});
    } else {
        test.measure(body);
        test.expect(checker(out)());
    }
}

/// Only before the body has run, the check builds a program, launches a kernel and has a command rejected.
void busy_check(Test& test) {
    const cl::CommandQueue queue = clgauge::opencl::queue();
    const cl::Kernel kernel = clgauge::opencl::kernel("// ours", "k_1000");
    bool has_run = false;
    const auto launch = [&] { has_run = true, queue.enqueueNDRangeKernel(kernel, cl::NullRange, 64); };
    const auto check = [&] {
        if (!has_run) {
            queue.enqueueNDRangeKernel(clgauge::opencl::kernel("// a check", "k_7000"), cl::NullRange, 64);
            queue.enqueueNDRangeKernel(clgauge::opencl::kernel("// a check", "reject_1"), cl::NullRange, 64);
        }
        return has_run;
    };
    test.compare({{"cpu", [] {}}, {"ours", launch, check}});
}

void on_device(Test& test) {
    cl::CommandQueue queue = clgauge::opencl::queue();
    const cl::Buffer buffer{clgauge::opencl::context(), CL_MEM_READ_WRITE, length * sizeof(int)};
    cl::Kernel kernel = clgauge::opencl::kernel(
        "kernel void count(global int* out, int n) { int i = get_global_id(0); if (i < n) out[i] = i + 1; }", "count");
    kernel.setArg(0, buffer);
    const auto launcher = [&](std::size_t count) {
        return [&, count] {
            kernel.setArg(1, static_cast<int>(count));
            queue.enqueueNDRangeKernel(kernel, cl::NullRange, length);
        };
    };
    Numbers out(length);
    Implementation ours{"ours", launcher(written_by_point(test)), [&] {
                            cl::copy(queue, buffer, out.begin(), out.end());
                            return checker(out)();
                        }};
    if (test.get<bool>("clears")) {
        // A build that fails in the check's first call must not be taken for the point's.
        ours.check = [check = ours.check, is_first = true]() mutable {
            if (std::exchange(is_first, false)) {
                clgauge::opencl::program("(");
            }
            return check();
        };
        ours.set_up = [&] { queue.enqueueFillBuffer(buffer, 0, 0, length * sizeof(int)); };
    }
    test.compare({{"plain", launcher(length)}, ours});
}

clgauge::Case with_points(const char* name, void (*function)(Test&)) {
    return clgauge::Case{name, function}.tune("point", {"slow", "nothing", "half", "fast"});
}

const std::array registered{with_points("Host/outputs", outputs)
                                .over("output", {"own", "cleared", "cleared_by_check", "in_place", "shared", "kept"}),
                            with_points("Host/after", expects_after).over("output", {"own", "cleared", "shared"}),
                            with_points("Host/unchecked", unchecked),
                            with_points("Host/leftovers", leftovers).over("compares", {true, false}),
                            with_points("Real/on_device", on_device).over("clears", {true, false})};

} // namespace

CLGAUGE_INSTRUMENT("cost", Cost);

CLGAUGE_CASE("Host/three", three);
CLGAUGE_CASE("Host/copied", copied);
CLGAUGE_CASE("Host/reference", reference).over("count", {2, 1});
CLGAUGE_CASE("Host/manners", manners)
    .over("manner", {"throws", "expects", "expects_in_vain", "crashes", "absent", "placeholder", "never"})
    .tune("unused", {1});
CLGAUGE_CASE("Known/busy_check", busy_check).tune("unused", {1});
