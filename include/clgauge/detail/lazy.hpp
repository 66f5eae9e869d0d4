// Keeps the headers quick to compile.
#pragma once

/// Makes an inline function a template, so that a file which never calls it does not instantiate what it uses. It
/// marks only the functions for which that was measured to pay: without it, a case takes a fifth more work to compile.
#define CLGAUGE_DETAIL_LAZY template <int = 0>
