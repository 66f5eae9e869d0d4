// Computes a forward, unscaled FFT of real samples, through clFFT.
#pragma once

#include <complex>
#include <memory>
#include <vector>

/// Holds the bins from 0 to half the number of samples.
using Spectrum = std::vector<std::complex<float>>;

/// Only one may live at a time, as it sets up and tears down the library.
class Fft {
public:
    explicit Fft(std::size_t samples);
    ~Fft();

    /// Replaces the plan, and builds its kernels. Call it before `transform`.
    void plan();
    Spectrum transform(const std::vector<float>& samples);

private:
    struct State;
    std::unique_ptr<State> state_;
};
