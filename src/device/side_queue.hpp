// A queue of clgauge's own, with one kernel. No instrument sees what runs on it.
#pragma once

#include "opencl/symbol_table.hpp"
#include "record/device_description.hpp"

#include <functional>
#include <vector>

namespace clgauge::detail {

class SideQueue {
public:
    struct Stamps {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
    };

    /// In a context of the program's if it has one there, since a context can cost hundreds of MB. Throws `Error`.
    SideQueue(const DeviceDescription& device, const char* source, const char* kernel);

    cl_device_id device() const { return device_; }

    /// Makes it the kernel's first argument.
    void give_buffer(std::size_t bytes);
    void give_number(cl_uint index, cl_uint number);

    /// Makes a further queue on the device, which lives as long as this one.
    cl_command_queue add_queue(cl_command_queue_properties flags);
    cl_command_queue queue() const { return queue_; }
    cl_kernel kernel() const { return kernel_; }

    /// Waits for it. The stamps are 0 if the driver has none.
    Stamps launch(std::size_t work_items);

private:
    /// Releases in reverse, also when the constructor throws.
    struct Owned : std::vector<std::function<void()>> {
        Owned() = default;
        Owned(const Owned&) = delete;
        Owned& operator=(const Owned&) = delete;
        ~Owned();
    };

    Owned owned_;
    cl_device_id device_ = nullptr;
    cl_context context_ = nullptr;
    cl_command_queue queue_ = nullptr;
    cl_kernel kernel_ = nullptr;
};

} // namespace clgauge::detail
