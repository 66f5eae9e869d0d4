// An OpenCL driver that runs nothing and gives known answers.
//
// A kernel takes the nanoseconds after the last '_' in its name, plus its launch's first global offset. A transfer
// takes 1 ns a byte. That time really passes, inside the call that enqueues the command. Each queue's clock starts at
// `first_stamp` and leaves 10 ns between commands. Words in a kernel's name choose a behaviour; `objects.hpp` lists
// them. Device 1 is device 0's twin, and device 2 refuses profiling queues.
//
// TEST_PLATFORM    The platform's name, by which clgauge knows a driver's habits
// TEST_LAUNCH_NS   What each command costs the host
// TEST_EVENT_NS    What an event on a profiling queue costs it on top, as on NVIDIA
// TEST_PROFILE_NS  What each command on a profiling queue costs it on top, as on rusticl
// TEST_KEEPS_FLAG  If set, clSetCommandQueueProperty reports success and changes nothing
#pragma once

#include <cstdint>

namespace test_driver {

constexpr std::uint64_t first_stamp = 1'800'000'000'000'000'001; // as large as the H100's, and too odd for a double
constexpr std::uint64_t gap = 10;
constexpr std::uint64_t unmap_ns = 7;
constexpr std::uint64_t empty_kernel_ns = 300;
constexpr std::uint64_t extension_work_ns = 20'000'000; ///< of a command buffer, or clEnqueueWorkTEST

/// Names for clGetPlatformInfo, each of which gives a std::int64_t.
enum Counter : unsigned {
    live_events = 0x7000,
    live_queues,
    waits,
    markers,
    profiling_queues,
    stamped_events,
    early_status_queries, ///< these two are of events that had not finished
    early_stamp_queries,
    counter_end
};

/// The extension function `clSetFaultsTEST` takes one of these, or null. Each call that comes through a loader then
/// asks it whether to fail with CL_OUT_OF_HOST_MEMORY.
using FailsCall = bool (*)(const char* function);

} // namespace test_driver
