// The wait that a Profiler of OpenCL code is handed.
#pragma once

namespace clgauge::opencl {

/// Returns once every queue that was given a command since the last wait has finished, released queues too.
void wait_for_queues();

} // namespace clgauge::opencl
