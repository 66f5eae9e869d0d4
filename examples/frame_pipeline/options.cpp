// Defines the flags of frame_pipeline.
#include "options.hpp"

#include "../command_line.hpp"

std::optional<Options> parse_options(const std::vector<std::string>& arguments) {
    Options options;
    CLI::App app{"A double-buffered image pipeline on two queues.", "frame_pipeline"};
    app.option_defaults()->always_capture_default();
    app.add_option("--frames", options.frames, "How many")->check(CLI::Range(1, 1'000'000));
    app.add_option("--width", options.width, "Of a frame")->check(CLI::Range(2, 16384));
    app.add_option("--height", options.height, "Of a frame")->check(CLI::Range(2, 16384));
    app.add_option("--buffers", options.buffers, "Frames in flight")->check(CLI::Range(1, 8));
    CLI::Option* const dump = app.add_option("--dump", options.dump, "Write each stage to <this><id>_<W>x<H>.bin");
    app.add_option("--dump-frame", options.dump_frame, "The frame to dump")->needs(dump);
    if (!parse_arguments(app, arguments)) {
        return std::nullopt;
    }
    if (options.dump_frame >= options.frames) {
        throw CLI::ValidationError{"--dump-frame", "frames count from 0, so it must be less than --frames"};
    }
    return options;
}
