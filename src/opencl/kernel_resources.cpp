// Asks only for numbers, which is quick, since some programs create a kernel for each launch.
#include "opencl/kernel_resources.hpp"

#include "opencl/info.hpp"

namespace clgauge::detail {

KernelResources resources_of(cl_kernel kernel, cl_device_id device) {
    const auto of_kernel = [&](auto type, cl_kernel_work_group_info name) -> std::optional<std::uint64_t> {
        return info<decltype(type)>(real_cl.clGetKernelWorkGroupInfo, kernel, device, name);
    };
    const auto of_device = [&](cl_device_info name) {
        return info<cl_uint>(real_cl.clGetDeviceInfo, device, name).value_or(0);
    };
    const auto unless_zero = [](std::optional<std::uint64_t> count) { return count != 0U ? count : std::nullopt; };
    KernelResources resources;
    resources.work_group_multiple = unless_zero(of_kernel(std::size_t{}, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
    resources.local_bytes = of_kernel(cl_ulong{}, CL_KERNEL_LOCAL_MEM_SIZE);
    cl_uint units = of_device(CL_DEVICE_MAX_COMPUTE_UNITS);
    // A CPU's driver has no true figure for private memory: PoCL says 1,024 bytes whatever the kernel.
    if ((info<cl_device_type>(real_cl.clGetDeviceInfo, device, CL_DEVICE_TYPE).value_or(0) & CL_DEVICE_TYPE_CPU) == 0) {
        resources.private_bytes = of_kernel(cl_ulong{}, CL_KERNEL_PRIVATE_MEM_SIZE);
        constexpr cl_uint intel = 0x8086, register_count = 0x425B, spill_size = 0x4109, units_per_sub_slice = 0x4254;
        if (of_device(CL_DEVICE_VENDOR_ID) == intel) {
            resources.registers = unless_zero(of_kernel(cl_uint{}, register_count));
            resources.spilled_bytes = of_kernel(cl_ulong{}, spill_size);
            // Intel counts execution units, but a work-group spreads over all those of a sub-slice.
            const cl_uint shared = of_device(units_per_sub_slice);
            units = shared != 0 ? units / shared : 0;
        }
    }
    resources.compute_units = unless_zero(units);
    return resources;
}

} // namespace clgauge::detail
