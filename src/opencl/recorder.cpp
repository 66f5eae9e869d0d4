// Creates the recorder, carries it across a fork, and notes the commands that it could not time.
#include "opencl/recorder.hpp"

#include "opencl/hooks/lookup.hpp"
#include "opencl/symbol_table.hpp"
#include "os/steady_time.hpp"

#include <cstdlib>
#include <dlfcn.h>
#include <pthread.h>

namespace clgauge::detail {
namespace {

SpinLock creation;
Recorder* inherited = nullptr; ///< The parent's recorder is not used, as its events and locks are void in a child.
thread_local Recorder* starting_recorder = nullptr;
thread_local bool probe_under_way = false;

void add_rejection(ledger::Rejections& rejections, Function function, cl_int code, const std::string& kernel,
                   ledger::RefusedArgument argument) {
    if (rejections.count == 0) {
        rejections.function = function;
        rejections.code = code;
        rejections.argument = argument;
        kernel.copy(rejections.kernel.data(), rejections.kernel.size() - 1);
    }
    ++rejections.count;
}

} // namespace

Recorder::Recorder(const ledger::RecordingSettings& given, bool eager)
    : settings(given), queues(kernels, given), host(given), eager_(eager) {}

Recorder& Recorder::create() {
    if (starting_recorder != nullptr) {
        return *starting_recorder;
    }
    const std::lock_guard guard{creation};
    if (instance_.load() == nullptr) {
        [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] {
            Recorder* const parents = instance_.exchange(nullptr);
            inherited = parents != nullptr ? parents : inherited;
            creation.unlock();
        });
        Recorder* const recorder = make_recorder();
        if (inherited != nullptr) {
            recorder->queues.inherit_from(inherited->queues);
            if (const auto start = at_start_in_child.load()) {
                starting_recorder = recorder;
                start();
                starting_recorder = nullptr;
            }
        }
        instance_.store(recorder);
    }
    return *instance_.load();
}

Journal* Recorder::create_journal() {
    const std::lock_guard guard{journal_creation_};
    if (journal_ == nullptr && !has_blind_spot(ledger::blind_spot::no_journal)) {
        const int error = errno;
        if ((journal_ = make_journal()) == nullptr) {
            note_blind_spot(ledger::blind_spot::no_journal);
        }
        errno = error;
    }
    return journal_;
}

void Recorder::call_returned(std::optional<Function> function, Phase phase, std::uint64_t from, std::uint64_t to,
                             const journal::Operands& operands) {
    if (Journal* const events = to >= settings.from && from <= settings.until ? journal() : nullptr) {
        events->call(function, phase, std::max(from, settings.from), std::min(to, settings.until), operands);
    }
}

void Recorder::switch_to(Ledger* ledger, std::uint64_t now, const ThreadTags& continuing) {
    host.switch_to(ledger, now);
    queues.switch_to(ledger, continuing);
    builds.switch_to(ledger);
    const std::lock_guard guard{mutex_};
    ledger_ = ledger;
    if (ledger_ != nullptr) {
        ledger_->header().blind_spots = blind_spots_.load();
    }
}

void Recorder::rejected(Function function, cl_int code, cl_kernel kernel) {
    const bool has_name = kernel != nullptr && code != CL_INVALID_KERNEL;
    const std::string name = has_name ? kernels.identify(kernel).name : "";
    const std::lock_guard guard{mutex_};
    const auto refused = code == CL_INVALID_KERNEL_ARGS ? refused_arguments_.find(kernel) : refused_arguments_.end();
    const ledger::RefusedArgument argument =
        refused != refused_arguments_.end() ? refused->second : ledger::RefusedArgument{};
    add_rejection(rejections_, function, code, name, argument);
    if (const std::uint64_t now = steady_ns(); ledger_ != nullptr && now >= settings.from && now <= settings.until) {
        add_rejection(ledger_->header().rejections, function, code, name, argument);
    }
}

void Recorder::argument_refused(cl_kernel kernel, ledger::RefusedArgument argument) {
    constexpr std::size_t most_kernels = 64;
    const std::lock_guard guard{mutex_};
    if (refused_arguments_.size() >= most_kernels) {
        refused_arguments_.clear();
    }
    refused_arguments_[kernel] = argument;
}

void Recorder::note_opencv() {
    const std::lock_guard guard{mutex_};
    if (ledger_ != nullptr) {
        ledger_->header().has_opencv = 1;
    }
}

bool Recorder::has_rejections() {
    const std::lock_guard guard{mutex_};
    return rejections_.count != 0;
}

ledger::Rejections Recorder::take_rejections() {
    const std::lock_guard guard{mutex_};
    return std::exchange(rejections_, {});
}

void Recorder::unknown_command_enqueued(std::string_view function, cl_command_queue queue) {
    if (Lane* const lane = queues.find(queue)) {
        lane->mark_busy();
    } else {
        queues.for_each_lane([](Lane& any) { any.mark_busy(); });
    }
    const std::lock_guard guard{mutex_};
    if (ledger_ != nullptr && wants(wants::commands)) {
        ledger::UnknownCommands& unknown = ledger_->header().unknown_commands;
        if (unknown.count++ == 0) {
            function.copy(unknown.function.data(), unknown.function.size() - 1);
        }
    }
}

void Recorder::note_blind_spot(std::uint32_t spot) {
    const std::lock_guard guard{mutex_};
    blind_spots_ |= spot;
    if (ledger_ != nullptr) {
        ledger_->header().blind_spots |= spot;
    }
}

bool Recorder::hooks_are_live() {
    if (was_opened_late()) {
        return true; // Its symbols do not count, and an import that it cannot take is a blind spot.
    }
    const auto arrives = [](Address flush) {
        probe_under_way = true;
        if (flush != nullptr) {
            reinterpret_cast<decltype(&clFlush)>(flush)(nullptr);
        }
        return !std::exchange(probe_under_way, false);
    };
    // The first call is that of a library which links the loader, and the second that of one which opens it.
    const bool are_live = arrives(system_dlsym()(RTLD_DEFAULT, "clFlush")) &&
                          arrives(exported_dlsym()(loaded_opencl_library(), "clFlush"));
    dlerror();
    return are_live;
}

bool Recorder::takes_probe() {
    return std::exchange(probe_under_way, false);
}

void Recorder::collect_at_exit() {
    if (is_eager() && !collects_at_exit_.exchange(true) && !hooks_are_live()) {
        note_blind_spot(ledger::blind_spot::hooks_bypassed);
    }
    if (has_exit_handler_.exchange(true)) {
        return;
    }
    // Exit handlers run in reverse, and the driver has registered its own by now.
    static_cast<void>(std::atexit([] {
        if (Recorder* const recorder = if_created()) {
            recorder->is_exiting_ = true;
            if (recorder->collects_at_exit_) {
                recorder->queues.for_each_lane([](Lane& lane) { lane.collect(Lane::Effort::thorough); });
            }
        }
    }));
    if (const auto notify = after_first_queue.load()) {
        notify();
    }
}

} // namespace clgauge::detail
