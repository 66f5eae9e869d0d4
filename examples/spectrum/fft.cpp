// Owns clFFT's library state, plan and buffers.
#define CL_HPP_ENABLE_EXCEPTIONS
#include "fft.hpp"

#include <clgauge/opencl.hpp>

#include <clFFT.h>
#include <fmt/format.h>
#include <optional>

namespace {

void check(clfftStatus status, const char* what) {
    if (status != CLFFT_SUCCESS) {
        throw std::runtime_error{fmt::format("clFFT could not {}: status {}", what, static_cast<int>(status))};
    }
}

struct Library {
    Library() {
        clfftSetupData setup;
        check(clfftInitSetupData(&setup), "start");
        check(clfftSetup(&setup), "start");
    }
    Library(const Library&) = delete;
    ~Library() { clfftTeardown(); }
};

struct Plan {
    explicit Plan(std::size_t length) {
        check(clfftCreateDefaultPlan(&handle, clgauge::opencl::context()(), CLFFT_1D, &length),
              "plan this length, whose prime factors must be at most 13");
    }
    Plan(const Plan&) = delete;
    ~Plan() { clfftDestroyPlan(&handle); }

    clfftPlanHandle handle = 0;
};

} // namespace

struct Fft::State {
    explicit State(std::size_t samples)
        : length(samples), bins(samples / 2 + 1),
          in(clgauge::opencl::context(), CL_MEM_READ_WRITE, length * sizeof(float)),
          out(clgauge::opencl::context(), CL_MEM_READ_WRITE, bins * sizeof(Spectrum::value_type)) {}

    std::size_t length;
    std::size_t bins;
    cl::Buffer in;
    cl::Buffer out;
    cl::CommandQueue queue = clgauge::opencl::queue();
    Library library;
    std::optional<Plan> plan;
};

Fft::Fft(std::size_t samples) : state_(std::make_unique<State>(samples)) {}

Fft::~Fft() = default;

void Fft::plan() {
    const clfftPlanHandle plan = state_->plan.emplace(state_->length).handle;
    check(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED), "set the layout");
    check(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE), "set the result's place");
    check(clfftBakePlan(plan, 1, &state_->queue(), nullptr, nullptr), "build its kernels");
}

Spectrum Fft::transform(const std::vector<float>& samples) {
    State& state = *state_;
    Spectrum spectrum(state.bins);
    state.queue.enqueueWriteBuffer(state.in, CL_TRUE, 0, samples.size() * sizeof(float), samples.data());
    check(clfftEnqueueTransform(state.plan.value().handle, CLFFT_FORWARD, 1, &state.queue(), 0, nullptr, nullptr,
                                &state.in(), &state.out(), nullptr),
          "transform");
    state.queue.enqueueReadBuffer(state.out, CL_TRUE, 0, spectrum.size() * sizeof(spectrum[0]), spectrum.data());
    return spectrum;
}
