// Writes each program's builds into the ledger, and for --sources-dir its code and build log too.
#pragma once

#include "record/ledger.hpp"
#include "record/programs.hpp"

#include <mutex>
#include <unordered_map>

namespace clgauge::detail {

/// Describes the program that a handle stands for.
struct KnownProgram {
    ProgramKey key;
    ProgramOrigin origin = ProgramOrigin::unknown;
    std::uint64_t code = 0; ///< This is a hash of the bytes that it was made from.
    std::uint64_t binary = 0;
    std::vector<std::uint64_t> parts = {};
    ledger::Interval creation{}; ///< The call that made it counts towards its first build.
};

/// Describes a call that spent time on a program. Reading its binary back is one, though it is no build.
struct BuildCall {
    ledger::Interval time{};
    bool is_build = false;
    bool has_failed = false;
    std::string kernels = {};
    std::optional<std::string> log = {};
    StackId stack = StackId::none;
};

class BuildRecorder {
public:
    explicit BuildRecorder(const ledger::RecordingSettings& settings) : settings_(settings) {}

    void switch_to(Ledger* ledger);
    bool is_on() const { return ledger_ != nullptr; }
    bool keeps_sources() const { return settings_.keeps_sources; }

    /// It does nothing without --sources-dir.
    void keep_code(std::uint64_t hash, std::string_view code);
    /// Without a call, it only lists the program.
    void note(const KnownProgram& program, const BuildCall& call = {});

private:
    ledger::Program* record_of(const KnownProgram& program);
    ledger::Program* add_record(const ledger::Program& record);
    ledger::Text write(std::string_view text, std::size_t& room);

    const ledger::RecordingSettings& settings_;
    std::mutex mutex_;
    std::atomic<Ledger*> ledger_{nullptr};
    std::size_t room_for_names_ = 0; ///< These two keep most of the ledger free for commands.
    std::size_t room_for_code_ = 0;
    std::unordered_map<std::uint64_t, ledger::Program*> records_;
    ledger::Program* rest_ = nullptr;
    std::unordered_map<std::uint64_t, ledger::Text> codes_;
};

} // namespace clgauge::detail
