// Owns a queue of clgauge's own, with one program. No instrument sees what runs on it.
#pragma once

#include "opencl/symbol_table.hpp"
#include "record/device_description.hpp"

#include <memory>
#include <type_traits>

namespace clgauge::detail {

class SideQueue {
public:
    struct Stamps {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
    };

    using Buffer = std::shared_ptr<std::remove_pointer_t<cl_mem>>;

    /// Shares the program's context if it has one, since a context can cost hundreds of MB. Throws `Error`.
    explicit SideQueue(const DeviceDescription& device);
    SideQueue(const DeviceDescription& device, const char* source, const char* kernel) : SideQueue(device) {
        build(source, kernel);
    }

    void build(const char* source, const char* kernel);
    /// Makes a further kernel of the program, which lives as long as this queue.
    cl_kernel add_kernel(const char* name);
    Buffer new_buffer(std::size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE) const;

    cl_device_id device() const { return device_; }

    /// Creates a buffer, and makes it the kernel's first argument.
    void set_buffer_argument(std::size_t bytes);
    static void set_buffer_argument(cl_kernel kernel, cl_mem buffer);
    void set_uint_argument(cl_uint index, cl_uint number);

    /// Makes a further queue on the device, which lives as long as this one.
    cl_command_queue add_queue(cl_command_queue_properties flags);
    cl_command_queue queue() const { return queue_; }
    cl_kernel kernel() const { return kernel_; }

    /// Launches the kernel and waits for it. The stamps are 0 if the driver has none.
    Stamps launch(std::size_t work_items) { return launch(kernel_, work_items, 0); }
    /// With a `group_size` of 0, the driver chooses one.
    Stamps launch(cl_kernel kernel, std::size_t work_items, std::size_t group_size);

private:
    template <typename Handle, typename Release>
    Handle own(Handle handle, Release release, const cl_int& code, const char* action);

    std::shared_ptr<void> owned_;
    cl_device_id device_ = nullptr;
    cl_context context_ = nullptr;
    cl_command_queue queue_ = nullptr;
    cl_program program_ = nullptr;
    cl_kernel kernel_ = nullptr;
    Buffer argument_;
};

} // namespace clgauge::detail
