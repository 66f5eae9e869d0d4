// Simulates a sensor that hears one tone, and checks the spectrum that it must have.
#pragma once

#include "fft.hpp"

class Sensor {
public:
    Sensor(std::size_t samples, std::size_t tone) : samples_(samples), tone_(tone) {}

    /// The phase moves by a radian a message, so that a stale spectrum fails.
    std::vector<float> read(std::size_t message) const {
        const double step = 2 * std::acos(-1.0) * static_cast<double>(tone_) / static_cast<double>(samples_);
        std::vector<float> samples(samples_);
        for (std::size_t i = 0; i < samples_; ++i) {
            samples[i] = static_cast<float>(std::cos(step * static_cast<double>(i) + static_cast<double>(message)));
        }
        return samples;
    }

    /// The tone's bin holds half the number of samples, at the tone's phase. The others hold 0.
    bool is_spectrum_of(std::size_t message, const Spectrum& spectrum) const {
        const double peak = static_cast<double>(samples_) / 2;
        for (std::size_t bin = 0; bin < spectrum.size(); ++bin) {
            const std::complex<double> expected = std::polar(bin == tone_ ? peak : 0, static_cast<double>(message));
            if (!(std::abs(std::complex<double>{spectrum[bin]} - expected) < 1e-5 * peak)) {
                return false;
            }
        }
        return true;
    }

private:
    std::size_t samples_;
    std::size_t tone_;
};
