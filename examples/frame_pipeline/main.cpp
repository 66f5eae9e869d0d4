// Keeps frames in flight on two queues, as TI's deep-learning API does. Each frame has its own times, despite overlap.
#include "options.hpp"
#include "pipeline.hpp"
#include "reference.hpp"
#include "summary.hpp"

#include <clgauge/session.hpp>

#include <fstream>

namespace {

void dump(const std::vector<Image>& outputs, const std::string& prefix) {
    for (std::size_t id = 0; id < outputs.size(); ++id) {
        const Image& image = outputs[id];
        const std::string path = fmt::format("{}{}_{}x{}.bin", prefix, id, image.width, image.height);
        std::ofstream file{path, std::ios::binary};
        file.write(reinterpret_cast<const char*>(image.pixels.data()),
                   static_cast<std::streamsize>(image.pixels.size()));
        if (!file.flush()) {
            throw std::runtime_error{fmt::format("cannot write {}. Check the folder in --dump.", path)};
        }
    }
}

int run(clgauge::Session& session, const Options& options) {
    // Scenes are made first, to keep the host out of the way. With one more than buffers, a stale output fails.
    std::vector<Image> scenes;
    std::vector<Image> expected;
    for (std::size_t i = 0; i <= options.buffers; ++i) {
        scenes.push_back(scene(options.width, options.height, static_cast<int>(i)));
        expected.push_back(expected_output(scenes.back()));
    }
    Pipeline pipeline{options.width, options.height, options.buffers};

    const auto begin = std::chrono::steady_clock::now();
    std::size_t started = 0;
    for (std::size_t frame = 0; frame < options.frames; ++frame) {
        for (; started < std::min(frame + options.buffers, options.frames); ++started) {
            pipeline.start(started, scenes[started % scenes.size()]);
        }
        if (pipeline.wait(frame).pixels != expected[frame % scenes.size()].pixels) {
            fmt::print(stderr, "error: frame {} differs from the CPU's\n", frame);
            return 1;
        }
        if (!options.dump.empty() && frame == options.dump_frame) {
            dump(pipeline.stage_outputs(frame), options.dump);
        }
    }
    const auto elapsed = std::chrono::steady_clock::now() - begin;

    const clgauge::MeasurementsMap& measured = session.finish();
    print_frames(measured, options.frames);
    print_use(measured, elapsed);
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
