// Stands in for the processor's counters, which virtual machines lack. TEST_PMU is "denied", "shared" or "whole".
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is(const char* kind) {
    const char* const chosen = getenv("TEST_PMU");
    return chosen != NULL && strcmp(chosen, kind) == 0;
}

/// A group is a pipe full of readings. Between two, 1,000 cycles, 3,000 instructions and 7 branch misses go by.
static long open_counter(const struct perf_event_attr* wanted, long group) {
    const int is_leader = wanted->config == PERF_COUNT_HW_CPU_CYCLES;
    if (is("denied") || wanted->config == PERF_COUNT_HW_CACHE_MISSES || !wanted->exclude_kernel ||
        is_leader != (group < 0)) {
        errno = is("denied") ? EACCES : ENOENT;
        return -1;
    }
    int ends[2];
    if (pipe2(ends, O_DIRECT) != 0) {
        return -1;
    }
    for (uint64_t step = 0; is_leader && step < 12; ++step) {
        const uint64_t reading[] = {3,           400 * step,  (is("shared") ? 100U : 400U) * step,
                                    1000 * step, 3000 * step, 7 * step};
        if (write(ends[1], reading, sizeof reading) < 0) {
            return -1;
        }
    }
    close(ends[1]);
    return ends[0];
}

long syscall(long number, ...) {
    long words[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; ++i) {
        words[i] = va_arg(list, long);
    }
    va_end(list);
    if (number == SYS_perf_event_open) {
        return open_counter((const struct perf_event_attr*)words[0], words[3]);
    }
    long (*next)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return next(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
