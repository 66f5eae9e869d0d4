// Runs one operator's implementations against each other.
#pragma once

#include "cases.hpp"
#include "input.hpp"
#include "opencv.hpp"
#include "ours.hpp"
#include "reference.hpp"
#include "summary.hpp"

#include <clgauge/instruments/opencl_clock.hpp>
#include <clgauge/profiler.hpp>
#include <clgauge/queues.hpp>
#include <clgauge/test.hpp>

#include <limits>

/// A tolerance is in levels for integers, and a share of the reference's peak for floats.
struct Tolerance {
    double ours = 0;
    double opencv = 0;
};

class OperatorTest {
public:
    OperatorTest(clgauge::Test& test, const Options& options)
        : test_(test),
          options_(options), size_{parameter("width", 1, longest_side), parameter("height", 1, longest_side)} {}

    Size size() const { return size_; }
    std::uint64_t seed() const { return test_.seed(); }

    /// Returns a parameter after checking its range, since --set may have made it anything.
    int parameter(const std::string& name, int least, int most) const {
        const int value = test_.get<int>(name);
        require(value >= least && value <= most,
                name + " must be from " + std::to_string(least) + " to " + std::to_string(most));
        return value;
    }

    static void require(bool holds, const std::string& rule) {
        if (!holds) {
            throw clgauge::Error{rule};
        }
    }

    template <typename In, typename Out, typename Operator>
    void run(const Operator& op, Size out_size, Tolerance tolerance) const {
        const In& in = std::get<In>(input());
        // One process runs many trials of a test, which all have the same answer.
        static std::pair<std::string, Out> known;
        Out& expected = known.second;
        if (known.first != test_.name()) {
            known = {test_.name(), Out{out_size}};
            compute(op, in, expected);
        }

        Out from_opencv{out_size};
        Out from_ours{out_size};
        std::vector<clgauge::Implementation> implementations{{"cpu", [] {}}};
        if (!test_.is_trial()) {
            implementations.front().body = [&] { compute(op, in, expected); };
            const Body theirs = options_.uses_opencv ? opencv(op, in, from_opencv) : Body{};
            if (theirs && launches_a_kernel(theirs)) {
                implementations.push_back(
                    {"opencv", theirs, [&] { return agrees(from_opencv, expected, tolerance.opencv); }});
            } else if (theirs) {
                test_.info("OpenCV is left out: it launched no kernel, so it ran on the CPU");
            }
        }
        implementations.push_back(
            {"ours", ours(test_, op, in, from_ours), [&] { return agrees(from_ours, expected, tolerance.ours); }});

        spoil(from_opencv, expected);
        spoil(from_ours, expected);
        const auto passed = test_.compare(implementations);
        if (!test_.is_trial() && !options_.summary_file.empty()) {
            add_to_summary(options_.summary_file, test_.name(), passed);
        }
    }

private:
    const Input& input() const {
        static Input last;
        if (const Size held = std::get<Grey>(last).size; held.width != size_.width || held.height != size_.height) {
            last = make_input(options_.picture, size_, seed());
        }
        return last;
    }

    static bool launches_a_kernel(const Body& body) {
        clgauge::Profiler profiler{clgauge::opencl::wait_for_queues};
        profiler.add(std::make_unique<clgauge::OpenCLClock>());
        profiler.measure(body);
        const clgauge::MeasurementsMap& measured = profiler.measurements();
        const clgauge::Measurement* const kernels = measured.find("OpenCLTimer/[kernels]");
        return kernels != nullptr && kernels->sum() > 0;
    }

    /// A check must fail until its body has run. Zeros would not do, since they are right for a black picture.
    template <typename Pixel>
    static void spoil(Image<Pixel>& output, const Image<Pixel>& expected) {
        std::transform(expected.pixels.begin(), expected.pixels.end(), output.pixels.begin(),
                       []([[maybe_unused]] Pixel right) {
                           if constexpr (std::is_floating_point_v<Pixel>) {
                               return std::numeric_limits<Pixel>::quiet_NaN();
                           } else {
                               return static_cast<Pixel>(right ^ 0x80);
                           }
                       });
    }

    template <typename Pixel>
    static clgauge::Check agrees(const Image<Pixel>& actual, const Image<Pixel>& expected, double tolerance) {
        if constexpr (std::is_floating_point_v<Pixel>) {
            return clgauge::check::relative(actual.pixels, expected.pixels, tolerance);
        } else {
            return tolerance == 0 ? clgauge::check::exact(actual.pixels, expected.pixels)
                                  : clgauge::check::absolute(actual.pixels, expected.pixels, tolerance);
        }
    }

    clgauge::Test& test_;
    const Options& options_;
    Size size_;
};
