// Programs with awkward habits, for `clgauge run` on the test driver. Each launches k_1000 five times, unless it says.
#include "plain_opencl.h"

#include <csignal>
#include <dlfcn.h>
#include <functional>
#include <map>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

using namespace std::chrono_literals;

struct Work {
    Device device = open_device();
    cl_kernel kernel = named_kernel(device, "k_1000");

    void launch(int count = 5, cl_event* last = nullptr) const {
        for (int left = count; left > 0; --left) {
            check(clEnqueueTask(device.queue, kernel, 0, nullptr, left == 1 ? last : nullptr));
        }
    }

    void launch_and_finish(int count = 5) const {
        launch(count);
        check(clFinish(device.queue));
    }
};

struct LateUser {
    ~LateUser() {
        if (queue != nullptr) {
            clReleaseCommandQueue(queue);
        }
    }
    cl_command_queue queue = nullptr;
} late_user; // its destructor runs after the driver has shut down

/// Launches each of the kernels, or for "none" no kernel at all, and ignores what the driver says.
void launch_carelessly(const std::vector<std::string>& names) {
    const Device device = open_device();
    for (const std::string& name : names) {
        clEnqueueTask(device.queue, name == "none" ? nullptr : named_kernel(device, name.c_str()), 0, nullptr, nullptr);
    }
    clFinish(device.queue);
}

void poll() {
    cl_event event = nullptr;
    Work{}.launch(5, &event);
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE;) {
        check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
    }
    _exit(0);
}

void fork_children() {
    const Work work;
    work.launch();
    for (const int launches : {0, 2, 3}) {
        if (fork() == 0) {
            if (launches != 0) {
                Work{}.launch_and_finish(launches);
            }
            launches == 3 ? static_cast<void>(raise(SIGKILL)) : std::exit(0);
        }
        wait(nullptr);
    }
}

void open_at_run_time() {
    void* const library = dlopen("libOpenCL.so.1", RTLD_NOW);
    const Work work;
    for (int i = 0; i < 5; ++i) {
        check(reinterpret_cast<decltype(&clEnqueueTask)>(dlsym(library, "clEnqueueTask"))(
            work.device.queue, work.kernel, 0, nullptr, nullptr));
    }
    const bool has_newer = dlsym(library, "clCreateCommandQueueWithProperties") != nullptr;
    const bool seems_to = dlsym(RTLD_DEFAULT, "clCreateCommandQueueWithProperties") != nullptr;
    std::printf("%d %d\n", static_cast<int>(has_newer), static_cast<int>(seems_to));
}

void leave_blocked() {
    const Work work;
    cl_event gate = clCreateUserEvent(work.device.context, nullptr);
    work.launch();
    check(clEnqueueTask(work.device.queue, named_kernel(work.device, "blocked_1"), 1, &gate, nullptr));
    clReleaseCommandQueue(work.device.queue);
}

/// It never syncs, and ends only by a signal.
void serve() {
    const Work work;
    std::puts("up");
    static_cast<void>(std::fflush(stdout));
    for (;;) {
        work.launch(1);
        std::this_thread::sleep_for(2ms);
    }
}

/// Launches, says so, and ends with its input.
void work_until_input_ends() {
    Work{}.launch_and_finish();
    std::printf("%d\n", getpid());
    static_cast<void>(std::fflush(stdout));
    while (std::getchar() != EOF) {
    }
}

void allocate_100_mib() {
    Work{}.launch_and_finish();
    void* volatile const memory = std::malloc(std::size_t{100} << 20U);
    _exit(memory != nullptr ? 0 : 1);
}

/// Launches the kernel of that name a thousand times, with a wait after each twenty.
void loop(const char* name, bool with_events) {
    Work work;
    work.kernel = named_kernel(work.device, name);
    for (int i = 1; i <= 1000; ++i) {
        cl_event event = nullptr;
        work.launch(1, with_events ? &event : nullptr);
        clReleaseEvent(event);
        check(i % 20 == 0 ? clFinish(work.device.queue) : CL_SUCCESS);
    }
}

void fill_the_ledger() {
    Work work;
    cl_kernel first = work.kernel;
    const auto launch_first = [&](std::size_t size, std::size_t extra_ns) {
        check(clEnqueueNDRangeKernel(work.device.queue, first, 1, &extra_ns, &size, nullptr, 0, nullptr, nullptr));
    };
    for (std::size_t i = 0; i < 256 + 1100; ++i) {
        launch_first(std::min<std::size_t>(i, 256) + 1, 0);
    }
    for (int i = 0; i < 4000; ++i) {
        work.kernel = named_kernel(work.device, ("other" + std::to_string(i) + "_1").c_str());
        work.launch(1);
    }
    for (int i = 0; i < 5000; ++i) {
        launch_first(257, 99'000);
    }
}

void use_an_unknown_function() {
    const Work work;
    work.launch();
    using Unknown =
        cl_int (*)(cl_command_queue, cl_int, cl_int, cl_int, cl_int, cl_int, cl_int, cl_int, cl_int, cl_int);
    check(reinterpret_cast<Unknown>(dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clEnqueueWorkTEST"))(
        work.device.queue, 0, 0, 0, 0, 0, 0, 0, 0, 0));
}

const Work* const early = std::getenv("EARLY_QUEUE") != nullptr ? new Work : nullptr;

} // namespace

int main(int argc, char** argv) {
    const std::map<std::string, std::function<void()>> habits{
        {"finish", [] { Work{}.launch_and_finish(); }},
        {"many", [] { Work{}.launch_and_finish(100'000); }},
        {"never_sync", [] { Work{}.launch(); }},
        {"poll", poll},
        {"loop", [&] { loop(argv[2], argc > 3); }},
        {"fill", fill_the_ledger},
        {"unknown", use_an_unknown_function},
        {"quick_exit", [] { Work{}.launch_and_finish(), _exit(0); }},
        {"crash", [] { Work{}.launch_and_finish(), static_cast<void>(raise(SIGSEGV)); }},
        {"other_queue", [] { Work{}.launch(), Work{}.launch_and_finish(0), _exit(0); }},
        {"exec", [&] { Work{}.launch_and_finish(), execl(argv[0], argv[0], "finish", nullptr); }},
        {"fork", fork_children},
        {"dlopen", open_at_run_time},
        {"early_queue", [] { early->launch_and_finish(); }},
        {"late_release",
         [] {
             const Work work;
             work.launch(), late_user.queue = work.device.queue;
         }},
        {"blocked", leave_blocked},
        {"serve", serve},
        {"until_input_ends", work_until_input_ends},
        {"allocate", allocate_100_mib},
        {"rejected",
         [] {
             Work work;
             work.launch_and_finish(), clEnqueueTask(work.device.queue, nullptr, 0, nullptr, nullptr);
         }},
        {"careless",
         [&] {
             launch_carelessly({argv + 2, argv + argc});
         }},
        {"idle", [] { open_device(); }},
    };
    habits.at(argc > 1 ? argv[1] : "")();
}
