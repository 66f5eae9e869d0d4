// Holds one change that `clgauge advise` recommends.
#pragma once

#include <clgauge/details.hpp>

namespace clgauge::detail {

struct Advice {
    struct Saving {
        std::uint64_t ns = 0; ///< It is over the whole run, and counts nothing that other advice saves too.
        std::optional<std::uint64_t> margin_ns = {}; ///< Only a saving that was measured has one.
        std::optional<std::uint64_t> repeat_ns = {}; ///< It is set if most of the saving is inside the loop.
        double share = 0; ///< It is of a repeat if there is a `repeat_ns`, and else of the run.
    };

    std::string rule;
    std::string message;
    std::uint64_t count = 0; ///< The waste happened so often in the whole run.
    std::vector<Site> sites = {};
    std::optional<Saving> saving = {};
};

} // namespace clgauge::detail
