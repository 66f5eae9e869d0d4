// The default strategy: tries the point from which a model of the results so far expects the most.
#pragma once

#include "tune/search/search.hpp"

namespace clgauge::detail {

std::unique_ptr<Search> make_model_search(const Space& space, std::uint64_t seed);

} // namespace clgauge::detail
