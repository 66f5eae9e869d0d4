// Each of clgauge's parsers as a function of bytes, with inputs to start from.
#pragma once

#include <string>
#include <vector>

namespace fuzz {

struct Target {
    std::string name;
    /// Throws `clgauge::Error` for input that is refused. Anything else that comes out of it is a bug.
    void (*run)(const std::string& input);
    std::vector<std::string> seeds; ///< none of them is refused
};

const std::vector<Target>& targets();

} // namespace fuzz
