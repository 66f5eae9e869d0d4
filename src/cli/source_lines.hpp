// Gives the sites of C and C++ programs their files and lines.
#pragma once

namespace clgauge::detail {

/// Sets `find_source_lines`, if libdw's header was there at build time. The library is opened when it is first needed.
void use_debug_information();

} // namespace clgauge::detail
