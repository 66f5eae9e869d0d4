// Hooks the functions for reads, writes, copies and fills.
#include "opencl/hooks/anchors.hpp"
#include "opencl/hooks/transfer.hpp"

using namespace clgauge::detail;

const Anchor anchors::transfers;

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                           void* data, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::read>(real_cl.clEnqueueReadBuffer, queue, event, blocking, sized(size), buffer,
                                       blocking, offset, size, data, waits, wait_list);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin,
                               const size_t* host_origin, const size_t* region, size_t row, size_t slice,
                               size_t host_row, size_t host_slice, void* data, cl_uint waits, const cl_event* wait_list,
                               cl_event* event) {
    return transfer<CommandKind::read>(real_cl.clEnqueueReadBufferRect, queue, event, blocking, box(region), buffer,
                                       blocking, origin, host_origin, region, row, slice, host_row, host_slice, data,
                                       waits, wait_list);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t* origin,
                          const size_t* region, size_t row, size_t slice, void* data, cl_uint waits,
                          const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::read>(real_cl.clEnqueueReadImage, queue, event, blocking, pixels(image, region), image,
                                       blocking, origin, region, row, slice, data, waits, wait_list);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                            const void* data, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::write>(real_cl.clEnqueueWriteBuffer, queue, event, blocking, sized(size), buffer,
                                        blocking, offset, size, data, waits, wait_list);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin,
                                const size_t* host_origin, const size_t* region, size_t row, size_t slice,
                                size_t host_row, size_t host_slice, const void* data, cl_uint waits,
                                const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::write>(real_cl.clEnqueueWriteBufferRect, queue, event, blocking, box(region), buffer,
                                        blocking, origin, host_origin, region, row, slice, host_row, host_slice, data,
                                        waits, wait_list);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t* origin,
                           const size_t* region, size_t row, size_t slice, const void* data, cl_uint waits,
                           const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::write>(real_cl.clEnqueueWriteImage, queue, event, blocking, pixels(image, region),
                                        image, blocking, origin, region, row, slice, data, waits, wait_list);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                           size_t size, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::copy>(real_cl.clEnqueueCopyBuffer, queue, event, CL_FALSE, sized(size), from, to,
                                       from_offset, to_offset, size, waits, wait_list);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin,
                               const size_t* to_origin, const size_t* region, size_t from_row, size_t from_slice,
                               size_t to_row, size_t to_slice, cl_uint waits, const cl_event* wait_list,
                               cl_event* event) {
    return transfer<CommandKind::copy>(real_cl.clEnqueueCopyBufferRect, queue, event, CL_FALSE, box(region), from, to,
                                       from_origin, to_origin, region, from_row, from_slice, to_row, to_slice, waits,
                                       wait_list);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin,
                          const size_t* to_origin, const size_t* region, cl_uint waits, const cl_event* wait_list,
                          cl_event* event) {
    return transfer<CommandKind::copy>(real_cl.clEnqueueCopyImage, queue, event, CL_FALSE, pixels(from, region), from,
                                       to, from_origin, to_origin, region, waits, wait_list);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t* origin,
                                  const size_t* region, size_t offset, cl_uint waits, const cl_event* wait_list,
                                  cl_event* event) {
    return transfer<CommandKind::copy>(real_cl.clEnqueueCopyImageToBuffer, queue, event, CL_FALSE,
                                       pixels(image, region), image, buffer, origin, region, offset, waits, wait_list);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                  const size_t* origin, const size_t* region, cl_uint waits, const cl_event* wait_list,
                                  cl_event* event) {
    return transfer<CommandKind::copy>(real_cl.clEnqueueCopyBufferToImage, queue, event, CL_FALSE,
                                       pixels(image, region), buffer, image, offset, origin, region, waits, wait_list);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* to, const void* from, size_t size,
                          cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::copy>(real_cl.clEnqueueSVMMemcpy, queue, event, blocking, sized(size), blocking, to,
                                       from, size, waits, wait_list);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t pattern_size,
                           size_t offset, size_t size, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::fill>(real_cl.clEnqueueFillBuffer, queue, event, CL_FALSE, sized(size), buffer,
                                       pattern, pattern_size, offset, size, waits, wait_list);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* colour, const size_t* origin,
                          const size_t* region, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::fill>(real_cl.clEnqueueFillImage, queue, event, CL_FALSE, pixels(image, region), image,
                                       colour, origin, region, waits, wait_list);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* data, const void* pattern, size_t pattern_size, size_t size,
                           cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::fill>(real_cl.clEnqueueSVMMemFill, queue, event, CL_FALSE, sized(size), data, pattern,
                                       pattern_size, size, waits, wait_list);
}
