// Takes the suite's own flags off the command line, and leaves the rest to clgauge.
#include "cases.hpp"
#include "opencv.hpp"
#include "summary.hpp"

#include <clgauge/framework.hpp>

#include <cstdio>
#include <cstdlib>
#include <optional>

namespace {

constexpr auto help = R"(The image suite's own flags:
  --image=FILE         Any image that OpenCV reads. By default one of 1920x1080 is generated.
  --summary-file=FILE  A CSV of the reference's total, and our total and kernel-only time, in ms.
  --no-opencv          Leaves out OpenCV's implementations.

)";

using Words = std::vector<const char*>;

/// Returns the value of `--flag=value` or `--flag value`. In the second form `word` moves on to it.
std::optional<std::string> value_of(const std::string& flag, Words::const_iterator& word, Words::const_iterator end) {
    const std::string text = *word;
    if (text != flag && text.rfind(flag + "=", 0) != 0) {
        return std::nullopt;
    }
    std::string value = text != flag ? text.substr(flag.size() + 1) : ++word != end ? *word : "";
    if (value.empty()) {
        throw std::runtime_error{flag + " needs a file"};
    }
    return value;
}

/// Returns the words that are clgauge's.
Words take_options(const Words& words, Options& options) {
    Words rest;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string_view text = *word;
        if (const auto image = value_of("--image", word, words.end())) {
            options.picture = read_image(*image);
        } else if (const auto summary = value_of("--summary-file", word, words.end())) {
            options.summary_file = *summary;
        } else if (text == "--no-opencv") {
            options.uses_opencv = false;
        } else {
            std::fputs(text == "--help" || text == "-h" ? help : "", stdout);
            rest.push_back(*word);
        }
    }
    return rest;
}

} // namespace

int main(int argc, char** argv) {
    Options options;
    Words rest;
    try {
        rest = take_options({argv, argv + argc}, options);
        if (!options.summary_file.empty()) {
            start_summary(options.summary_file);
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 2;
    }
    setenv("CLGAUGE_INSTRUMENTS", "opencl_timer,wall_clock", 0);
    register_cases(options);
    return clgauge::Framework::run(static_cast<int>(rest.size()), rest.data());
}
