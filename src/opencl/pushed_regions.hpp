// Serves `clgauge_push` and `clgauge_pop` of the C header.
#pragma once

#include <cstdint>

namespace clgauge::detail {

void push_region(const char* name, std::uint64_t frame) noexcept;
void pop_region() noexcept;

} // namespace clgauge::detail
