// Launches from two threads, for ThreadSanitizer. With an argument it also has a race of its own.
#include "plain_opencl.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static struct Device device;
static cl_kernel kernels[2];
static int is_racy;
int contested;
static atomic_int step; // It is relaxed, so it orders the threads in time but not for the sanitizer.

static void launch(cl_command_queue queue, cl_kernel kernel, int count) {
    for (int i = 0; i < count; ++i) {
        const size_t size = 1 + (size_t)i % 100;
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
    }
}

static void* share_a_queue(void* kernel) {
    for (int i = 0; i < 10; ++i) {
        launch(device.queue, kernel, 500);
        check(clFinish(device.queue));
    }
    return NULL;
}

/// The driver gives these two threads no order, since they have no object in common.
static void* take_turns(void* turn) {
    const int own = *(int*)turn;
    cl_command_queue queue = clCreateCommandQueue(device.context, device.id, 0, NULL);
    atomic_fetch_add_explicit(&step, 1, memory_order_relaxed);
    while (atomic_load_explicit(&step, memory_order_relaxed) != 2 + own) {
        sched_yield();
    }
    if (own == 0 && is_racy) {
        ++contested;
    }
    launch(queue, kernels[own], 3);
    check(clFinish(queue));
    if (own == 1 && is_racy) {
        ++contested;
    }
    atomic_fetch_add_explicit(&step, 1, memory_order_relaxed);
    return NULL;
}

static void in_two_threads(void* (*work)(void*), void* first, void* second) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, work, first);
    pthread_create(&threads[1], NULL, work, second);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

int main(int count, char** words) {
    (void)words;
    is_racy = count > 1;
    device = open_device();
    kernels[0] = named_kernel(device, "k_1000");
    kernels[1] = named_kernel(device, "k_2000");
    int turns[2] = {0, 1};
    in_two_threads(take_turns, &turns[0], &turns[1]);
    in_two_threads(share_a_queue, kernels[0], kernels[1]);
    return 0;
}
