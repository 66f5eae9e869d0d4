// Asks the clGet... functions for a value, a text or a list of handles.
#pragma once

#include "opencl/symbol_table.hpp"

#include <optional>
#include <string>
#include <vector>

namespace clgauge::detail {

/// Converts the name of a query, which is a macro of type int, to the cl_uint that the function takes.
template <typename T>
auto as_argument(T value) {
    return static_cast<std::conditional_t<std::is_same_v<T, int>, cl_uint, T>>(value);
}

template <typename T, typename Query, typename... Subject>
std::optional<T> info(Query query, Subject... subject) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
    return query(as_argument(subject)..., sizeof value, &value, nullptr) == CL_SUCCESS ? std::optional{value}
                                                                                       : std::nullopt;
}

/// Returns an empty string if the query fails.
template <typename Query, typename... Subject>
std::string text_info(Query query, Subject... subject) {
    std::size_t size = 0;
    if (query(as_argument(subject)..., 0, nullptr, &size) != CL_SUCCESS) {
        return {};
    }
    std::string text(size, '\0');
    if (query(as_argument(subject)..., size, text.data(), nullptr) != CL_SUCCESS) {
        return {};
    }
    text.resize(std::char_traits<char>::length(text.c_str()));
    return text;
}

/// Returns an empty list if the query fails.
template <typename Handle, typename Query, typename... Subject>
std::vector<Handle> handle_list(Query query, Subject... subject) {
    cl_uint count = 0;
    if (query(subject..., 0, nullptr, &count) != CL_SUCCESS || count == 0) {
        return {};
    }
    std::vector<Handle> handles(count);
    return query(subject..., count, handles.data(), nullptr) == CL_SUCCESS ? handles : std::vector<Handle>{};
}

/// Returns an empty list if the query fails.
inline std::vector<cl_device_id> program_devices(cl_program program) {
    std::vector<cl_device_id> devices(
        info<cl_uint>(real_cl.clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES).value_or(0));
    const bool is_known =
        !devices.empty() && real_cl.clGetProgramInfo(program, CL_PROGRAM_DEVICES, devices.size() * sizeof(cl_device_id),
                                                     devices.data(), nullptr) == CL_SUCCESS;
    return is_known ? devices : std::vector<cl_device_id>{};
}

inline cl_command_queue_properties flags_of(cl_command_queue queue) {
    return info<cl_command_queue_properties>(real_cl.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES).value_or(0);
}

} // namespace clgauge::detail
