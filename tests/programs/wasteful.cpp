// Programs for `clgauge advise` that check their own results: wasteful NAME. Each run adds a line to runs.txt.
#include "plain_opencl.h"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace {

constexpr int repeats = 8;
constexpr std::size_t large = 9 << 20; // In ints. glibc maps so large a block anew, and it then holds zeros.
constexpr std::size_t small = 1 << 18;

Device device;
std::string report;

cl_program build(const char* source, const char* options = "") {
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, nullptr, nullptr);
    check(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
    return program;
}

void launch(cl_program program, cl_mem buffer, cl_command_queue queue = device.queue) {
    cl_kernel kernel = clCreateKernel(program, "change", nullptr);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    const std::size_t one = 1;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr));
    check(clReleaseKernel(kernel));
}

void add_one(cl_mem buffer, cl_command_queue queue = device.queue) {
    static cl_program program = build("kernel void change(global int* data) { data[0] += 1; }");
    launch(program, buffer, queue);
}

cl_mem new_buffer(std::size_t ints, int* content = nullptr) {
    return clCreateBuffer(device.context, content != nullptr ? CL_MEM_COPY_HOST_PTR : 0, ints * sizeof(int), content,
                          nullptr);
}

void write(cl_mem buffer, const std::vector<int>& values, cl_command_queue queue = device.queue) {
    check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, values.size() * sizeof(int), values.data(), 0, nullptr,
                               nullptr));
}

void read(cl_mem buffer, std::vector<int>& values, cl_bool blocks = CL_TRUE) {
    check(clEnqueueReadBuffer(device.queue, buffer, blocks, 0, values.size() * sizeof(int), values.data(), 0, nullptr,
                              nullptr));
}

int first_of(cl_mem buffer) {
    std::vector<int> values(1);
    read(buffer, values);
    return values[0];
}

void expect(bool holds) {
    check(holds ? CL_SUCCESS : 1);
}

/// Reports how many of the new buffers had been used before.
void churn(const std::function<void(cl_mem)>& release) {
    int reused = 0;
    for (int i = 0; i < repeats; ++i) {
        cl_mem buffer = new_buffer(large);
        reused += first_of(buffer) != 0 ? 1 : 0;
        write(buffer, {i});
        add_one(buffer);
        expect(first_of(buffer) == i + 1);
        release(buffer);
    }
    report = std::to_string(reused);
}

void plain_churn() {
    churn([](cl_mem buffer) {
        check(clRetainMemObject(buffer));
        check(clReleaseMemObject(buffer));
        cl_mem other = new_buffer(large);
        expect(other != buffer);
        write(other, {1});
        check(clReleaseMemObject(buffer));
        check(clReleaseMemObject(other));
    });
}

void churn_with_views() {
    std::vector<cl_mem> views;
    churn([&](cl_mem buffer) {
        const cl_buffer_region region{0, sizeof(int)};
        views.push_back(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
        check(clReleaseMemObject(buffer));
    });
    for (int i = 0; i < repeats; ++i) {
        expect(first_of(views[static_cast<std::size_t>(i)]) == i + 1);
    }
}

void churn_with_callbacks() {
    churn([](cl_mem buffer) {
        static std::atomic<bool> is_freed;
        is_freed = false;
        check(clSetMemObjectDestructorCallback(
            buffer, [](cl_mem, void*) { is_freed = true; }, nullptr));
        check(clReleaseMemObject(buffer));
        while (!is_freed) {
            check(clFinish(device.queue));
        }
    });
}

/// A released buffer is still to be copied by a second queue, while the first one fills the next buffer.
void churn_on_two_queues() {
    cl_command_queue second = clCreateCommandQueue(device.context, device.id, 0, nullptr);
    cl_mem copies = new_buffer(repeats);
    cl_event gate = clCreateUserEvent(device.context, nullptr);
    std::size_t place = 0;
    churn([&](cl_mem buffer) {
        check(clEnqueueCopyBuffer(second, buffer, copies, 0, place++ * sizeof(int), sizeof(int), 1, &gate, nullptr));
        check(clReleaseMemObject(buffer));
    });
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clFinish(second));
    std::vector<int> values(repeats);
    read(copies, values);
    expect(values == std::vector{1, 2, 3, 4, 5, 6, 7, 8});
}

void churn_on_two_finished_queues() {
    cl_command_queue second = clCreateCommandQueue(device.context, device.id, 0, nullptr);
    churn([&](cl_mem buffer) {
        add_one(buffer, second);
        check(clFinish(second));
        check(clFinish(device.queue));
        check(clReleaseMemObject(buffer));
    });
}

void churn_with_content() {
    std::vector<int> values(small);
    for (int i = 0; i < repeats; ++i) {
        values[0] = 10 * i;
        cl_mem buffer = new_buffer(small, values.data());
        values[0] = -1;
        add_one(buffer);
        expect(first_of(buffer) == 10 * i + 1);
        check(clReleaseMemObject(buffer));
    }
}

void counts_on_zeros() {
    churn([](cl_mem buffer) { check(clReleaseMemObject(buffer)); });
    expect(report == "0");
}

/// Reports how many programs were spared their build. On PoCL, those are the ones that no kernel refers to.
void builds(const std::function<std::string(int)>& options_for, const std::function<int(int)>& value_for) {
    cl_mem buffer = new_buffer(1);
    int shared = 0;
    for (int i = 0; i < repeats; ++i) {
        cl_program program = build("#include \"value.h\"\nkernel void change(global int* data) { data[0] = VALUE; }",
                                   options_for(i).c_str());
        cl_build_status status = CL_BUILD_NONE;
        check(clGetProgramBuildInfo(program, device.id, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, nullptr));
        cl_program owner = nullptr;
        cl_kernel kernel = clCreateKernel(program, "change", nullptr);
        cl_uint references = 0;
        check(clGetProgramInfo(program, CL_PROGRAM_REFERENCE_COUNT, sizeof references, &references, nullptr));
        shared += references == 1 ? 1 : 0;
        check(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &owner, nullptr));
        launch(program, buffer);
        expect(status == CL_BUILD_SUCCESS && owner == program && first_of(buffer) == value_for(i));
        check(clReleaseKernel(kernel));
        check(clReleaseProgram(program));
    }
    report = std::to_string(shared);
}

void builds_with_a_changing_header() {
    builds([](int i) { return std::ofstream{"value.h"} << "#define VALUE " << (i == repeats - 1) << "\n", "-I ."; },
           [](int i) { return i == repeats - 1; });
}

void builds_with_other_options() {
    std::ofstream{"value.h"} << "\n";
    builds([](int i) { return "-I . -DVALUE=" + std::to_string(i == repeats - 1); },
           [](int i) { return i == repeats - 1; });
}

void contexts() {
    for (int i = 0; i < repeats; ++i) {
        check(clReleaseCommandQueue(device.queue));
        check(clReleaseContext(device.context));
        device = open_device();
        cl_program program = build("kernel void change(global int* data) { data[0] = 1; }");
        cl_mem buffer = new_buffer(1);
        launch(program, buffer);
        expect(first_of(buffer) == 1);
        check(clReleaseMemObject(buffer));
        check(clReleaseProgram(program));
    }
}

void one_build_in_each_context() {
    std::vector<Device> devices(repeats);
    std::generate(devices.begin(), devices.end(), open_device);
    for (const Device& each : devices) {
        device = each;
        launch(build("kernel void change(global int* data) { data[0] = 1; }"), new_buffer(1));
        check(clFinish(device.queue));
    }
}

/// This is what passing a `cl::Buffer` by value does.
void copy_handle(cl_mem buffer) {
    check(clRetainMemObject(buffer));
    check(clReleaseMemObject(buffer));
}

/// Calls `step` with the host's bytes and their buffer, and then has a kernel change another buffer.
void uploads(const std::function<void(std::vector<int>&, cl_mem)>& step) {
    std::vector<int> values(4 * small, 7);
    cl_mem buffer = new_buffer(values.size(), values.data());
    cl_mem other = new_buffer(1);
    for (int i = 0; i < 5 * repeats; ++i) {
        step(values, buffer);
        add_one(other);
        first_of(other);
    }
}

void uploads_of_an_image() {
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 1000, 1000, 0, 0, 0, 0, 0, 0, {}};
    cl_mem image = clCreateImage(device.context, 0, &format, &shape, nullptr, nullptr);
    uploads([&](std::vector<int>& values, cl_mem) {
        const std::size_t origin[3] = {}, region[] = {1000, 1000, 1}; // NOLINT(modernize-avoid-c-arrays)
        ++values[1010];                                               // It lies between two rows.
        check(clEnqueueWriteImage(device.queue, image, CL_TRUE, origin, region, 4096, 0, values.data(), 0, nullptr,
                                  nullptr));
    });
}

/// Reads a buffer, frees it, and writes the bytes into the next.
void moves(bool changes_after_read) {
    uploads([=](std::vector<int>& values, cl_mem) {
        static cl_mem buffer = new_buffer(values.size(), values.data());
        add_one(buffer), read(buffer, values);
        changes_after_read ? add_one(buffer) : void();
        check(clReleaseMemObject(buffer));
        write(buffer = new_buffer(values.size()), values);
    });
}

void buffers_of_the_same_bytes(bool is_changed) {
    uploads([=](std::vector<int>& values, cl_mem) {
        cl_mem buffer = new_buffer(values.size(), values.data());
        is_changed ? add_one(buffer) : void();
        first_of(buffer);
        check(clReleaseMemObject(buffer));
    });
}

void many_waits() {
    cl_mem buffer = new_buffer(1);
    for (int i = 0; i < 70'000; ++i) {
        add_one(buffer);
        check(clFinish(device.queue));
    }
}

} // namespace

int main(int, char** argv) {
    using Values = std::vector<int>;
    const std::map<std::string, std::function<void()>> programs{
        {"churn", plain_churn},
        {"views", churn_with_views},
        {"callbacks", churn_with_callbacks},
        {"two_queues", churn_on_two_queues},
        {"finished_queues", churn_on_two_finished_queues},
        {"content", churn_with_content},
        {"zeros", counts_on_zeros},
        {"header", builds_with_a_changing_header},
        {"options", builds_with_other_options},
        {"contexts", contexts},
        {"each_context", one_build_in_each_context},
        {"same", [] { uploads([](Values& values, cl_mem buffer) { write(buffer, values), copy_handle(buffer); }); }},
        {"moved", [] { moves(false); }},
        {"moved_changed", [] { moves(true); }},
        {"same_content", [] { buffers_of_the_same_bytes(false); }},
        {"content_changes", [] { buffers_of_the_same_bytes(true); }},
        {"image", uploads_of_an_image},
        {"host_changes",
         [] { uploads([](Values& values, cl_mem buffer) { ++values.back(), write(buffer, values); }); }},
        {"device_changes",
         [] { uploads([](Values& values, cl_mem buffer) { write(buffer, values), add_one(buffer); }); }},
        {"every_other",
         [] {
             uploads(
                 [turn = 0](Values& values, cl_mem buffer) mutable { values[1] = turn++ / 2, write(buffer, values); });
         }},
        {"back",
         [] {
             uploads([](Values& values, cl_mem buffer) {
                 add_one(buffer), read(buffer, values, CL_FALSE), write(buffer, values);
             });
         }},
        {"back_changed",
         [] {
             uploads([](Values& values, cl_mem buffer) { read(buffer, values), ++values[5], write(buffer, values); });
         }},
        {"restored",
         [] {
             uploads([](Values& values, cl_mem buffer) {
                 read(buffer, values), add_one(buffer), copy_handle(buffer), write(buffer, values);
             });
         }},
        {"many_waits", many_waits}};
    device = open_device();
    programs.at(argv[1])();
    std::ofstream{"runs.txt", std::ios::app} << report << "\n";
    puts("done");
}
