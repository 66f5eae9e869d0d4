// Has a small program for each rule of `clgauge advise`, and its mended twin: twins NAME wasteful|mended [REPEATS
// [FLOATS]]
//
// It prints the ns of one repeat, and a checksum that both twins share. A comment marks the line that advice must name.
#include "plain_opencl.h"

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace {

constexpr const char* source = R"(
kernel void fill(global float* data, float value) { data[get_global_id(0)] = value + get_global_id(0) % 7; }
kernel void add(global float* data, global const float* more) { data[get_global_id(0)] += more[get_global_id(0)]; }
kernel void count(global float* data) { data[get_global_id(0)] += 1; }
kernel void stir(global float* data, uint size, uint steps) {
    for (uint i = get_global_id(0); i < size; i += get_global_size(0)) {
        float x = data[i];
        for (uint step = 0; step < steps; ++step) x = x * 0.5f + 1;
        data[i] = x;
    }
}
kernel void juggle(global float* data, uint steps) {
    float x[64];
    #pragma unroll
    for (int i = 0; i < 64; ++i) x[i] = data[get_global_id(0)] + i;
    for (uint step = 0; step < steps; ++step) {
        #pragma unroll
        for (int i = 0; i < 64; ++i) x[i] = x[i] * 0.5f + x[(i + 17) % 64] * 0.25f;
    }
    float sum = 0;
    #pragma unroll
    for (int i = 0; i < 64; ++i) sum += x[i];
    data[get_global_id(0)] = sum / 1024;
})";

using Repeat = std::function<void(int)>;

Device device;
bool is_gpu = false;
bool is_mended = false;
std::size_t floats = 0;
cl_mem data = nullptr;
cl_program program = nullptr;

cl_mem new_buffer(std::size_t count, cl_mem_flags flags = 0) {
    return clCreateBuffer(device.context, flags, count * sizeof(float), nullptr, nullptr); // buffer_churn
}

cl_program build(const char* options = "") {
    const char* text = source;
    cl_program built = clCreateProgramWithSource(device.context, 1, &text, nullptr, nullptr);
    check(clBuildProgram(built, 1, &device.id, options, nullptr, nullptr)); // repeated_build
    return built;
}

template <typename... Arguments>
void set_arguments([[maybe_unused]] cl_kernel kernel, Arguments... arguments) {
    [[maybe_unused]] cl_uint index = 0;
    (check(clSetKernelArg(kernel, index++, sizeof arguments, &arguments)), ...); // NOLINT(bugprone-sizeof-expression)
}

template <typename... Arguments>
cl_kernel kernel_of(cl_program from, const char* name, Arguments... arguments) {
    cl_kernel kernel = clCreateKernel(from, name, nullptr);
    set_arguments(kernel, arguments...);
    return kernel;
}

void launch(cl_kernel kernel, std::size_t items, std::size_t offset = 0, std::size_t group = 64) {
    check(clEnqueueNDRangeKernel(device.queue, kernel, 1, &offset, &items, &group, 0, nullptr, nullptr)); // launches
}

void write(cl_mem buffer, const float* from, std::size_t count, std::size_t offset = 0) {
    const std::size_t at = offset * sizeof(float), size = count * sizeof(float);
    check(clEnqueueWriteBuffer(device.queue, buffer, CL_TRUE, at, size, from, 0, nullptr, nullptr)); // uploads
}

void read(float* to, std::size_t count) {
    check(clEnqueueReadBuffer(device.queue, data, CL_TRUE, 0, count * sizeof(float), to, 0, nullptr, nullptr));
}

Repeat buffer_churn() {
    const std::size_t count = is_gpu ? floats : 9 << 20; // glibc keeps smaller blocks for the next time.
    cl_mem kept = is_mended ? new_buffer(count) : nullptr;
    return [=, fill = kernel_of(program, "fill"), add = kernel_of(program, "add")](int repeat) {
        cl_mem scratch = is_mended ? kept : new_buffer(count);
        set_arguments(fill, scratch, static_cast<float>(repeat));
        launch(fill, count);
        set_arguments(add, data, scratch);
        launch(add, floats);
        check(is_mended ? CL_SUCCESS : clReleaseMemObject(scratch));
    };
}

Repeat repeated_build() {
    return [kept = kernel_of(program, "count", data)](int) {
        if (is_mended) {
            launch(kept, floats);
            return;
        }
        cl_program again = build();
        cl_kernel kernel = kernel_of(again, "count", data);
        launch(kernel, floats);
        check(clReleaseKernel(kernel));
        check(clReleaseProgram(again));
    };
}

Repeat repeated_upload() {
    cl_mem table = new_buffer(floats);
    return [=, values = std::vector<float>(floats, 1), add = kernel_of(program, "add", data, table)](int repeat) {
        if (!is_mended || repeat == 0) {
            write(table, values.data(), floats);
        }
        launch(add, floats);
    };
}

Repeat round_trip() {
    return [values = std::vector<float>(floats), count = kernel_of(program, "count", data)](int) mutable {
        launch(count, floats);
        if (!is_mended) {
            read(values.data(), floats);
            write(data, values.data(), floats);
        }
        launch(count, floats);
    };
}

Repeat small_transfers() {
    constexpr std::size_t row = 256, rows = 256;
    cl_mem input = new_buffer(row * rows);
    return [=, values = std::vector<float>(row * rows), add = kernel_of(program, "add", data, input)](int) mutable {
        for (std::size_t first = 0; first < values.size(); first += row) {
            ++values[first];
            if (!is_mended) {
                write(input, &values[first], row, first);
            }
        }
        if (is_mended) {
            write(input, values.data(), values.size());
        }
        launch(add, values.size());
    };
}

Repeat pageable_transfers() {
    cl_mem input = new_buffer(floats);
    void* const pinned = is_mended
                             ? clEnqueueMapBuffer(device.queue, new_buffer(floats, CL_MEM_ALLOC_HOST_PTR), CL_TRUE,
                                                  CL_MAP_WRITE, 0, floats * sizeof(float), 0, nullptr, nullptr, nullptr)
                             : nullptr;
    static std::vector<float> pageable(floats);
    float* const values = is_mended ? static_cast<float*>(pinned) : pageable.data();
    std::fill_n(values, floats, 1.0F);
    return [=, add = kernel_of(program, "add", data, input)](int) {
        ++values[0];
        write(input, values, floats);
        launch(add, floats);
    };
}

Repeat needless_wait() {
    return [count = kernel_of(program, "count", data)](int) {
        for (int stage = 0; stage < 20; ++stage) {
            launch(count, is_gpu ? floats : floats / 64);
            check(is_mended ? CL_SUCCESS : clFinish(device.queue)); // needless_wait
        }
    };
}

Repeat launch_bound() {
    return [count = kernel_of(program, "count", data)](int) {
        constexpr std::size_t row = 64, rows = 200;
        for (std::size_t first = 0; first < row * rows; first += is_mended ? row * rows : row) {
            launch(count, is_mended ? row * rows : row, first);
        }
    };
}

Repeat small_grid() {
    const auto size = static_cast<cl_uint>(floats / 16);
    return
        [=, stir = kernel_of(program, "stir", data, size, cl_uint{32})](int) { launch(stir, is_mended ? size : 64); };
}

Repeat register_spill() {
    cl_program limited = is_mended ? program : build("-cl-nv-maxrregcount=32");
    return [juggle = kernel_of(limited, "juggle", data, cl_uint{16})](int) { launch(juggle, floats / 4); };
}

} // namespace

int main(int argc, char** argv) {
    const std::map<std::string, Repeat (*)()> twins{
        {"buffer_churn", buffer_churn},       {"repeated_build", repeated_build},
        {"repeated_upload", repeated_upload}, {"round_trip", round_trip},
        {"small_transfers", small_transfers}, {"pageable_transfers", pageable_transfers},
        {"needless_wait", needless_wait},     {"launch_bound", launch_bound},
        {"small_grid", small_grid},           {"register_spill", register_spill}};
    if (argc < 3 || twins.count(argv[1]) == 0) {
        return 2;
    }
    is_mended = std::string{argv[2]} == "mended";
    const int repeats = argc > 3 ? std::stoi(argv[3]) : 50;
    device = open_device();
    cl_device_type type = 0;
    check(clGetDeviceInfo(device.id, CL_DEVICE_TYPE, sizeof type, &type, nullptr));
    is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    floats = argc > 4 ? std::stoul(argv[4]) : is_gpu ? 4 << 20 : 1 << 20;
    data = new_buffer(floats);
    program = build();
    launch(kernel_of(program, "fill", data, 0.0F), floats);
    const Repeat repeat = twins.at(argv[1])();
    double checksum = 0;
    std::chrono::steady_clock::time_point start;
    for (int i = 0; i <= repeats; ++i) { // The first repeat warms up.
        start = i == 1 ? std::chrono::steady_clock::now() : start;
        repeat(i);
        float first = 0;
        read(&first, 1);
        checksum += first;
    }
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    printf("%.0f %.6g\n", time.count() / repeats, checksum);
}
