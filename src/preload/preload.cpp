// The copy of the recorder that `clgauge run` loads into each process. It starts no driver and no thread.
#include "opencl/recorder.hpp"
#include "os/mailbox.hpp"
#include "os/program_name.hpp"
#include "os/this_process.hpp"

#include <cerrno>
#include <fcntl.h>
#include <pthread.h>

namespace clgauge::detail {
namespace {

std::uint64_t process_start = 0;
std::array<char, 128> folder{}; // read early, since a program may clear its environment

[[gnu::constructor]] void note_start() {
    if (process_start == 0) {
        process_start = steady_ns();
        RegionNames::slot = 1;
        environment_variable(ledger::folder_variable).value_or("").copy(folder.data(), folder.size() - 1);
        pthread_atfork(nullptr, nullptr, [] { process_start = steady_ns(); });
    }
}

/// One for the program, and one for each plugin that has its own copy of clgauge.
std::array<std::atomic<RegionSource>, 256> sources{};
std::atomic<std::size_t> sources_used{0};

const RegionLink* latest_region() {
    const RegionLink* latest = nullptr;
    for (std::size_t i = 0; i < sources_used.load(std::memory_order_acquire); ++i) {
        const RegionSource source = sources[i].load(std::memory_order_acquire);
        const RegionLink* const link = source != nullptr ? source() : nullptr;
        latest = link != nullptr && (latest == nullptr || link->begin > latest->begin) ? link : latest;
    }
    return latest;
}

void replace_source(RegionSource old, RegionSource added) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (RegionSource expected = old; sources[i].compare_exchange_strong(expected, added)) {
            sources_used = std::max(sources_used.load(), i + 1); // the dynamic loader's lock is held
            RegionNames::source = latest_region;
            return;
        }
    }
}

Recorder* connected_recorder() {
    const std::string path = folder.data();
    const Descriptor orders_file{open((path + ledger::orders_file).c_str(), O_RDONLY | O_CLOEXEC)};
    Mapping orders = Mapping::of_file(orders_file, Mapping::Access::read);
    const Descriptor ledger_file = memory_file(Ledger::usual_size);
    Mapping block = Mapping::of_file(ledger_file, Mapping::Access::write);
    if (path.empty() || !orders || !block || block.size() < Ledger::least_size) {
        if (!path.empty() && orders) {
            Mailbox::send(path + ledger::mailbox_file, orders_file); // no ledger, which `clgauge run` then reports
        }
        return nullptr;
    }
    struct Connection {
        Mapping orders;
        Ledger ledger;
    };
    static Connection* connection = nullptr;
    connection = new Connection{std::move(orders), Ledger{std::move(block)}};
    ledger::Header& header = connection->ledger.header();
    header.process_start = process_start;
    header.process_name = connection->ledger.write(program_name(own_command_line()));

    auto* const recorder = new Recorder{*reinterpret_cast<const ledger::Orders*>(connection->orders.data()), true};
    recorder->memory.open(header.memory);
    recorder->switch_to(&connection->ledger, process_start);
    Mailbox::send(path + ledger::mailbox_file, ledger_file);
    return recorder;
}

} // namespace

Journal* make_journal() {
    const Descriptor file = memory_file(sizeof(journal::Block));
    Mapping block = Mapping::of_file(file, Mapping::Access::write);
    if (!block || block.size() != sizeof(journal::Block)) {
        return nullptr;
    }
    auto journal = std::make_unique<Journal>(std::move(block), nullptr);
    return Mailbox::send(std::string{folder.data()} + ledger::mailbox_file, file) ? journal.release() : nullptr;
}

Recorder* make_recorder() {
    const int error = errno;
    note_start(); // another library's constructor may call OpenCL before ours has run
    Recorder* recorder = connected_recorder();
    if (recorder == nullptr) {
        // `clgauge run` has ended, or cannot be reached. The program goes on as if we were not there.
        static ledger::Orders nothing;
        nothing.profile = false;
        recorder = new Recorder{nothing, false};
    }
    errno = error;
    return recorder;
}

} // namespace clgauge::detail

extern "C" [[gnu::visibility("default")]] const clgauge::detail::OuterTable clgauge_outer_v1{
    clgauge::detail::replace_source, [](const clgauge::detail::RegionLink* link, std::uint64_t end) {
        clgauge::detail::Recorder::instance().region_ended(*link, end);
    }};
