// Keeps one record for each program, up to a limit, and counts the part of each build that is being measured.
#include "opencl/build_recorder.hpp"

#include "os/steady_time.hpp"

namespace clgauge::detail {

void BuildRecorder::switch_to(Ledger* ledger) {
    const std::lock_guard guard{mutex_};
    ledger_ = ledger;
    room_for_names_ = ledger != nullptr ? ledger->block().size() / 16 : 0;
    room_for_code_ = room_for_names_ * 4;
    records_.clear();
    rest_ = nullptr;
    codes_.clear();
}

ledger::Text BuildRecorder::write(std::string_view text, std::size_t& room) {
    const ledger::Text written = text.size() <= room ? ledger_.load()->write(text) : ledger::Text{};
    room -= written.size;
    return written;
}

void BuildRecorder::keep_code(std::uint64_t hash, std::string_view code) {
    const std::lock_guard guard{mutex_};
    if (keeps_sources() && is_on() && codes_.size() < 4 * ledger::Program::most && codes_.count(hash) == 0) {
        codes_[hash] = write(code, room_for_code_);
    }
}

ledger::Program* BuildRecorder::add_record(const ledger::Program& record) {
    Ledger& book = *ledger_;
    const auto ref = book.make<ledger::Program>();
    if (!ref) {
        return nullptr;
    }
    ledger::Program& added = book.at(ref) = record;
    added.earlier = {book.header().last_program.load(std::memory_order_relaxed)};
    book.header().last_program.store(ref.offset, std::memory_order_release);
    return &added;
}

ledger::Program* BuildRecorder::record_of(const KnownProgram& program) {
    thread_local std::uint64_t turns = 0;
    const std::uint64_t id = program_id(program.key);
    if (const auto known = records_.find(id); known != records_.end()) {
        return known->second;
    }
    const std::string& options = program.key.second;
    ledger::Program record;
    if (records_.size() < ledger::Program::most && room_for_names_ >= sizeof record + options.size()) {
        room_for_names_ -= sizeof record;
        record.hash = program.key.first;
        record.options = write(options, room_for_names_);
        record.origin = program.origin;
        record.turn = turns++;
        record.parts =
            write({reinterpret_cast<const char*>(program.parts.data()), program.parts.size() * sizeof(std::uint64_t)},
                  room_for_names_);
        if (const auto code = codes_.find(program.code); code != codes_.end()) {
            record.code = code->second;
        }
        return records_[id] = record.options.size == options.size() ? add_record(record) : nullptr;
    }
    record.is_rest = true;
    return rest_ = rest_ != nullptr ? rest_ : add_record(record);
}

void BuildRecorder::note(const KnownProgram& program, const BuildCall& call) {
    const std::lock_guard guard{mutex_};
    const std::uint64_t start = call.time.start != 0 ? call.time.start : steady_ns();
    ledger::Program* const record = is_on() && start <= settings_.until ? record_of(program) : nullptr;
    if (record == nullptr) {
        return;
    }
    if (!record->is_rest) {
        record->binary = record->binary != 0 ? record->binary : program.binary;
        record->kernels = record->kernels.size != 0 ? record->kernels : write(call.kernels, room_for_names_);
        // The first build's log is kept, unless a later build is the first to fail.
        if (call.log && (!record->has_log || (call.has_failed && record->failed.count == 0))) {
            record->log = write(*call.log, room_for_code_);
            record->has_log = record->log.size == call.log->size();
        }
    }
    if ((settings_.wants & wants::calls) != 0 && call.time.end > settings_.from) {
        const auto measured = [&](const ledger::Interval& time) {
            return std::clamp(time.end, settings_.from, settings_.until) -
                   std::clamp(time.start, settings_.from, settings_.until);
        };
        (call.has_failed ? record->failed : record->built)
            .add({call.is_build ? 1U : 0U, measured(call.time) + measured(program.creation)});
        for (ledger::BuildStack& each : record->stacks) {
            if (call.stack != StackId::none &&
                (each.count == 0 || (each.stack == call.stack && each.has_failed == call.has_failed))) {
                each = {call.stack, call.has_failed, each.count + 1};
                break;
            }
        }
    }
}

} // namespace clgauge::detail
