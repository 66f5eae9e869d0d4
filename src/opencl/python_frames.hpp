// Reads the calling thread's Python frames, for CPython 3.8 to 3.14, whether or not the thread holds the GIL.
#pragma once

#include "record/stack_table.hpp"

namespace clgauge::detail {

/// Returns the innermost line that is the user's, or else the innermost of all. It is empty if there is no frame.
ScriptLine current_python_line();

/// Returns a number that differs between the lines that a script calls from. It takes nanoseconds, and so it is 0 in
/// all threads but the main one.
std::uint64_t python_position();

/// Returns an address in the interpreter's code, or null if the process has no interpreter that we can read.
const void* python_interpreter();

} // namespace clgauge::detail
