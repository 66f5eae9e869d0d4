// The thread that ends the program only wakes a thread of ours and waits, since it may be inside a signal handler.
//
// A signal that SA_RESETHAND has made deadly again is not held up, so it leaves the files incomplete.
#include "session/program_end.hpp"

#include "opencl/recorder.hpp"
#include "os/default_action.hpp"
#include "os/libraries.hpp"
#include "os/per_process.hpp"
#include "os/signals.hpp"
#include "report/console.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <dlfcn.h>
#include <mutex>
#include <poll.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

constexpr std::chrono::seconds longest_delay_of_end{5};

struct EndWatch {
    EndWatch() { sem_init(&wake, 0, 0); }

    // A signal handler uses only these.
    sem_t wake{};
    std::atomic<int> process{0};            ///< It is 0 while there is nothing to write. A child of vfork shares it.
    std::atomic<std::uint64_t> deadline{0}; ///< It is 0 until the program begins to end.
    std::atomic<int> code{0};
    std::atomic<int> signal{0};
    std::atomic<std::thread::id> finisher{}; ///< This thread is writing, so it cannot wait for that.

    std::mutex mutex; ///< It guards the rest, and is held while a session finishes.
    std::vector<std::shared_ptr<EndListener>> listeners;
    std::vector<std::shared_ptr<EndListener>> ended; ///< These are kept, as freeing them may need a lock that is held.
    std::thread thread;

    bool is_on() const { return process == getpid(); }
    bool is_overdue() const { return deadline != 0 && steady_ns() >= deadline; }

    void begin_end() {
        if (std::uint64_t unset = 0; deadline.compare_exchange_strong(unset, steady_ns_after(longest_delay_of_end))) {
            sem_post(&wake);
        }
    }

    /// Returns false if `until` came before the files were written or given up.
    bool wait_for_files(std::uint64_t until = never) const {
        for (; is_on() && !is_overdue(); poll(nullptr, 0, 1)) {
            if (steady_ns() >= until) {
                return false;
            }
        }
        return true;
    }

    void die_if_signalled() const {
        if (signal != 0) {
            wait_for_files();
            take_default_action(signal);
        }
    }
};

/// The kernel may have meant a signal for a thread that has not run yet. A change of the mask brings it to this one.
void take_waiting_signals() {
    sigset_t all{};
    sigset_t before{};
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

/// Returns whether the program could tell if the interrupted thread ran on: it sent the signal itself, or was waiting.
bool would_notice_return(const siginfo_t& origin, [[maybe_unused]] const ucontext_t& context) {
#if defined(__x86_64__)
    const auto& registers = context.uc_mcontext.gregs;
    // A system call leaves its return address in RCX, and one that will be restarted has been stepped back over.
    const bool was_waiting = registers[REG_RAX] == -EINTR || registers[REG_RCX] == registers[REG_RIP] + 2;
#elif defined(__aarch64__)
    const bool was_waiting = static_cast<long long>(context.uc_mcontext.regs[0]) == -EINTR;
#else
    const bool was_waiting = true;
#endif
    return was_waiting || (origin.si_code != SI_TIMER && origin.si_pid == getpid());
}

/// Has the signal come to this thread again in 0.2 ms. Before glibc 2.34, the wrappers of these calls need librt.
bool repeat_signal_soon(int signal) {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = signal;
    event._sigev_un._tid = static_cast<int>(syscall(SYS_gettid));
    const itimerspec once{{}, {0, 200'000}};
    int timer = 0;
    return syscall(SYS_timer_create, long{CLOCK_MONOTONIC}, &event, &timer) == 0 &&
           syscall(SYS_timer_settime, long{timer}, 0L, &once, nullptr) == 0;
}

void on_deadly_signal(int signal, siginfo_t* origin, void* context) {
    EndWatch& watch = *PerProcess<EndWatch>::if_created();
    int none = 0;
    watch.signal.compare_exchange_strong(none, signal);
    watch.begin_end();
    if (watch.finisher == std::this_thread::get_id()) {
        return; // It dies once it has written, or else our thread kills it.
    }
    // A busy thread may hold a lock that writing needs, such as malloc's. So it gets a moment now and then to leave it,
    // which to the program is as if the signal had come that much later.
    const bool may_run_on = !would_notice_return(*origin, *static_cast<const ucontext_t*>(context));
    if (!may_run_on || watch.wait_for_files(steady_ns_after(std::chrono::milliseconds{100})) ||
        !repeat_signal_soon(signal)) {
        watch.die_if_signalled();
    }
}

void on_program_exit(int code, void*) {
    if (EndWatch* const watch = PerProcess<EndWatch>::if_created()) {
        if (watch->is_on() && watch->finisher != std::this_thread::get_id()) {
            take_waiting_signals();
            watch->code = code & 0xFF;
            watch->begin_end();
            watch->wait_for_files();
        }
        watch->die_if_signalled();
    }
}

/// Exit handlers run in reverse, so ours is added again once the driver has added its own.
void add_exit_handler() {
    on_exit(on_program_exit, nullptr);
}

/// Unlike `atexit`, `on_exit` tells the code. But it is not undone when a plug-in is unloaded, so ours has to stay.
int prepare_exit_handlers() {
    if (Dl_info own{}; dladdr(reinterpret_cast<Address>(add_exit_handler), &own) != 0) {
        const DlerrorGuard guard;
        dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
    Recorder::after_first_queue = add_exit_handler;
    return std::at_quick_exit([] { on_program_exit(0, nullptr); });
}

void write_when_program_ends(EndWatch& watch) {
    while (watch.is_on() && watch.deadline == 0) {
        sem_wait(&watch.wake);
    }
    std::unique_lock guard{watch.mutex, std::defer_lock};
    while (watch.is_on() && !watch.is_overdue() && !guard.try_lock()) {
        poll(nullptr, 0, 1);
    }
    if (guard) {
        watch.finisher = std::this_thread::get_id();
        stop_flushing_stdout();
        for (std::shared_ptr<EndListener>& listener : watch.listeners) {
            watch.ended.emplace_back(std::move(listener))->program_ends({watch.code, watch.signal});
        }
        watch.listeners.clear();
        watch.finisher = std::thread::id{};
        watch.thread.detach();
        watch.process = 0;
    }
    watch.die_if_signalled();
}

} // namespace

void listen_for_end(std::shared_ptr<EndListener> listener) {
    [[maybe_unused]] static const int prepared = prepare_exit_handlers();
    EndWatch& watch = PerProcess<EndWatch>::instance();
    const std::lock_guard guard{watch.mutex};
    if (watch.listeners.empty()) {
        watch.deadline = 0;
        watch.process = getpid();
        watch.thread = thread_without_signals("clgauge end", [&watch] { write_when_program_ends(watch); });
        add_exit_handler();
        replace_default_actions(on_deadly_signal);
    }
    watch.listeners.push_back(std::move(listener));
}

void stop_listening_for_end(const EndListener& listener, const std::function<void()>& finish) {
    EndWatch& watch = PerProcess<EndWatch>::instance();
    take_waiting_signals();
    watch.die_if_signalled();
    std::exception_ptr failure;
    std::unique_lock guard{watch.mutex, std::defer_lock};
    while (watch.finisher != std::this_thread::get_id() && !guard.try_lock() && !watch.is_overdue()) {
        poll(nullptr, 0, 1);
    }
    if (guard) {
        watch.finisher = std::this_thread::get_id();
        try {
            finish();
        } catch (...) {
            failure = std::current_exception();
        }
        const auto is_it = [&](const std::shared_ptr<EndListener>& each) { return each.get() == &listener; };
        watch.listeners.erase(std::remove_if(watch.listeners.begin(), watch.listeners.end(), is_it),
                              watch.listeners.end());
        if (watch.listeners.empty() && watch.is_on()) {
            restore_default_actions();
            watch.process = 0;
            sem_post(&watch.wake);
            watch.thread.join();
        }
        watch.finisher = std::thread::id{};
        guard.unlock();
    }
    watch.die_if_signalled();
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace clgauge::detail
