// Keeps the headers quick to compile. For the same reason they use the builtins of GCC and Clang in place of <cmath>.
#pragma once

/// Makes an inline function a template, so that a file which never calls it does not instantiate what it uses.
#define CLGAUGE_DETAIL_LAZY template <int = 0>
