// The test driver's objects.
#pragma once

#include "counters.hpp"
#include "opencl/api.hpp"

#include <CL/cl_icd.h>
#include <array>
#include <atomic>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace test_driver {

enum class Behaviour {
    plain,
    null,        ///< as cheap as can be, and counted nowhere: for benchmarks
    lazy,        ///< finishes only when somebody waits
    real,        ///< stamped by the host's clock, and takes that long
    fast_clock,  ///< as `real`, but it starts after 5 µs, and the stamps run 42 times too fast
    slow_clock,  ///< or too slow
    reject,      ///< the launch fails
    abort,       ///< ends with an error, and plausible stamps
    zero,        ///< START is 0
    backwards,   ///< END is before START
    equal,       ///< END is START
    wrap,        ///< the stamps have 32 bits, and wrap during it
    unavailable, ///< asking for stamps fails
    silent,      ///< asking for stamps succeeds, and writes nothing
    late_submit, ///< SUBMIT is after START
    overlong,    ///< it is stamped with its time, but takes none
    early_end,   ///< as `real`, but END comes 1 µs after START
    batched,     ///< as `lazy`, and all such commands up to a wait get the stamps of them all, as in clvk
    parent,      ///< its children take all but 1 ns of its time, and only COMPLETE includes them
};
inline constexpr std::array behaviour_names{
    "plain", "null", "lazy",        "real",   "fast_clock",  "slow_clock", "reject",    "abort",   "zero",  "backwards",
    "equal", "wrap", "unavailable", "silent", "late_submit", "overlong",   "early_end", "batched", "parent"};

extern cl_icd_dispatch dispatch;
void set_faults(FailsCall fails);
std::atomic<std::int64_t>& counter(Counter name);

/// Returns the environment variable, or the empty text.
std::string setting(const char* name);
/// Returns the function of an extension, or null.
void* extension_function(const std::string& name);

/// Ends the process if the driver has shut down, as some real ones do.
void require_running();

struct Object {
    const cl_icd_dispatch* table = &dispatch;
    std::atomic<cl_uint> references{1};
};

/// The next object gets the last freed one's address, also under a sanitizer.
template <typename T>
struct Recycled {
    static void* operator new(std::size_t size) {
        void* const address = spare.exchange(nullptr);
        return address != nullptr ? address : ::operator new (size, std::align_val_t{64});
    }
    static void operator delete(void* address) { ::operator delete (spare.exchange(address), std::align_val_t{64}); }
    static inline std::atomic<void*> spare{nullptr};
};

template <typename T>
T* retained(T* object) {
    if (object != nullptr) {
        ++object->references;
    }
    return object;
}

template <typename T>
cl_int release(T* object) {
    if (object != nullptr && --object->references == 0) {
        delete object;
    }
    return object != nullptr ? CL_SUCCESS : CL_INVALID_VALUE;
}

template <typename T>
T created(T object, cl_int* error, cl_int code = CL_SUCCESS) {
    if (error != nullptr) {
        *error = code;
    }
    return object;
}

/// The last three arguments of a clGet...Info.
struct Answer {
    size_t room;
    void* value;
    size_t* size;

    cl_int bytes(const void* data, size_t count) const {
        if (value != nullptr && room < count) {
            return CL_INVALID_VALUE;
        }
        if (value != nullptr && count != 0) {
            std::memcpy(value, data, count);
        }
        if (size != nullptr) {
            *size = count;
        }
        return CL_SUCCESS;
    }
    cl_int text(const std::string& text) const { return bytes(text.c_str(), text.size() + 1); }

    template <typename T>
    cl_int operator()(T result) const {
        return bytes(&result, sizeof result); // NOLINT(bugprone-sizeof-expression): handles are pointers
    }
};

struct Batch {
    explicit Batch(cl_ulong from) : start(from), end(from) {}
    cl_ulong start;
    std::atomic<cl_ulong> end;
};

struct Wait {
    cl_uint count;
    const cl_event* list;
    cl_event* event;
};

cl_int submit(cl_command_queue queue, Behaviour behaviour, cl_ulong duration, Wait wait, cl_bool blocking = CL_FALSE);
/// Acquires or releases objects of OpenGL or EGL, which takes 1 ns for each.
cl_int share_objects(cl_command_queue queue, cl_uint objects, const cl_mem*, cl_uint count, const cl_event* list,
                     cl_event* event);

} // namespace test_driver

struct _cl_platform_id : test_driver::Object {};
struct _cl_device_id : test_driver::Object {};

struct _cl_context : test_driver::Object {
    cl_device_id device = nullptr;
};

struct _cl_program : test_driver::Object, test_driver::Recycled<_cl_program> {
    std::string binary;
    bool from_source = false;
};

struct _cl_kernel : test_driver::Object, test_driver::Recycled<_cl_kernel> {
    ~_cl_kernel() { test_driver::release(program); }
    test_driver::Behaviour behaviour{};
    cl_ulong duration = 0;
    cl_ulong ns_per_item = 0; ///< of a calibration's kernels
    cl_ulong local_argument = 0;
    std::string name;
    cl_program program = nullptr;
};

struct _cl_mem : test_driver::Object {
    std::vector<char> bytes;
};

struct _cl_command_queue : test_driver::Object, test_driver::Recycled<_cl_command_queue> {
    ~_cl_command_queue();
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    std::atomic<cl_command_queue_properties> flags{0};
    std::vector<cl_queue_properties> properties;
    std::mutex mutex;
    cl_ulong clock = test_driver::first_stamp;
    cl_ulong busy_until = 0; ///< on the host's clock
    cl_event gate = nullptr; ///< the user event that its commands wait for
    std::shared_ptr<test_driver::Batch> batch;
    std::atomic<cl_ulong> waits{0};
    bool counts_waits = true; ///< not once it has run a `null` kernel
};

struct _cl_event : test_driver::Object {
    ~_cl_event();
    test_driver::Behaviour behaviour{};
    std::atomic<cl_int> status{CL_COMPLETE};
    bool is_stamped = false; ///< its queue was profiling when it was made
    cl_command_queue queue = nullptr;
    cl_event gate = nullptr;
    std::shared_ptr<test_driver::Batch> batch;
    cl_ulong queued = 0;
    cl_ulong start = 0;
    cl_ulong end = 0;
    cl_ulong ready = 0; ///< the host's time, or the count of waits, at which it finishes
};
