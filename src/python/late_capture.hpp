// Puts the hooks in front of a process that is running already, and that may have looked OpenCL's functions up.
#pragma once

#include "os/libraries.hpp"

#include <map>

namespace clgauge::detail {

/// Starts no driver. Returns, for each address that an earlier look-up may have given, what must take its place. It has
/// done that in the variables of libraries, and is empty unless an OpenCL library was loaded.
std::map<Address, Address> capture_process();

} // namespace clgauge::detail
