// Runs stages on two queues, with a set of buffers for each frame in flight.
#pragma once

#include "image.hpp"

#include <array>
#include <memory>

/// The stages run in this order, each as a region. All but the last leave an image on the device.
constexpr std::array<const char*, 5> stage_names{"upload", "smooth", "shrink", "edges", "download"};

class Pipeline {
public:
    Pipeline(std::size_t width, std::size_t height, std::size_t buffers);
    ~Pipeline();

    /// Returns at once, so `input` must live until `wait`. First wait for the frame `buffers` before this one.
    void start(std::size_t frame, const Image& input);

    /// The output lasts until another frame takes the buffers, as do those of `stage_outputs`.
    const Image& wait(std::size_t frame);
    std::vector<Image> stage_outputs(std::size_t frame) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};
