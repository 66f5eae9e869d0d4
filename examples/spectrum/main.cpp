// Feeds a library's FFT from a periodic sensor, as MEDEA's worker does. Regions keep the plan apart from the transform.
#include "fft.hpp"
#include "options.hpp"
#include "sensor.hpp"

#include <clgauge/region.hpp>
#include <clgauge/session.hpp>

#include <chrono>
#include <fmt/format.h>
#include <thread>

namespace {

template <typename Work>
auto in_region(std::string_view name, clgauge::FrameId frame, Work work) {
    const clgauge::Region region{name, frame};
    return work();
}

void print_peak(const Spectrum& spectrum) {
    const auto peak = std::max_element(spectrum.begin(), spectrum.end(),
                                       [](auto left, auto right) { return std::abs(left) < std::abs(right); });
    fmt::print("peak: {} Hz, magnitude {:.3f}\n", peak - spectrum.begin(), std::abs(*peak));
}

void print_times(const clgauge::MeasurementsMap& measured) {
    const auto print = [&](const char* label, const char* key) {
        if (const clgauge::Measurement* const time = measured.find(key)) {
            fmt::print("{:24} {:10.3f} ms\n", label, time->median().as<double>() / 1e6);
        }
    };
    print("first plan", "Region/first plan");
    print("first transform", "Region/first transform");
    print("each plan", "Frame/plan");
    print("each transform", "Frame/transform");
    print("  of it on the device", "Frame/transform [device]");
}

int run(clgauge::Session& session, const Options& options) {
    const Sensor sensor{options.samples, options.tone};
    Fft fft{options.samples};
    in_region("first plan", {}, [&] { fft.plan(); });
    // Some drivers finish compiling at the first launch, which is set-up too.
    Spectrum spectrum =
        in_region("first transform", {}, [&] { return fft.transform(std::vector<float>(options.samples)); });

    auto due = std::chrono::steady_clock::now();
    for (std::size_t message = 0; message < options.count; ++message) {
        std::this_thread::sleep_until(due);
        due += std::chrono::milliseconds{options.period_ms};
        const std::vector<float> samples = in_region("sensor", message, [&] { return sensor.read(message); });
        if (options.replan) {
            in_region("plan", message, [&] { fft.plan(); });
        }
        spectrum = in_region("transform", message, [&] { return fft.transform(samples); });
        if (!sensor.is_spectrum_of(message, spectrum)) {
            fmt::print(stderr, "error: the spectrum of message {} is not that of a {} Hz tone\n", message,
                       options.tone);
            return 1;
        }
    }
    const clgauge::MeasurementsMap& measured = session.finish();
    print_peak(spectrum);
    print_times(measured);
    return 0;
}

} // namespace

int main(int argc, char** argv) try {
    clgauge::Session session{argc, argv};
    const std::optional<Options> options = parse_options(session.arguments());
    return options ? run(session, *options) : 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 2;
}
