// Gives each run of a program the same standard input, or finds out that this cannot be done.
#pragma once

#include "os/wakeup.hpp"

#include <atomic>
#include <sys/types.h>
#include <thread>

namespace clgauge::detail {

/// A file is read again from the same place. A pipe is passed on through one of ours, which shows whether it is read.
class RepeatedInput {
public:
    RepeatedInput() = default;
    ~RepeatedInput();
    RepeatedInput(const RepeatedInput&) = delete;
    RepeatedInput& operator=(const RepeatedInput&) = delete;

    /// Call it before the first run. Throws `Error`.
    void start();

    /// These two run in the child. Without a file, a later run keeps the empty input that it has.
    void attach_to_first_run() const;
    void attach_to_later_run() const;

    /// Call it once the first run has ended.
    bool was_used_up() const;
    bool is_terminal() const { return is_terminal_; }

private:
    void pass_on(Descriptor to_program);
    bool wait_for(int descriptor, short events, int ms) const;

    Descriptor file_;
    off_t offset_ = 0;
    bool is_terminal_ = false;
    Descriptor of_program_;
    Wakeup stop_;
    std::atomic<long> offered_{0}; ///< Our pipe was first given so many bytes.
    std::atomic<bool> was_read_{false};
    std::thread thread_;
};

} // namespace clgauge::detail
