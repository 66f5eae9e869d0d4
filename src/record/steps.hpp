// Holds a process's OpenCL calls one by one, in the order in which they began. Advice is drawn from these.
#pragma once

#include "record/command.hpp"

#include <map>
#include <string>

namespace clgauge::detail {

/// The kinds up to `migrate` are commands.
enum class StepKind : std::uint8_t {
    launch,
    write,
    read,
    map,
    on_device, ///< This is a copy, a fill or an unmap.
    migrate,
    wait,
    allocate,
    release,
    create_program,
    build,
    use_program, ///< This makes kernels, reads a binary or releases the program.
    create_context,
    release_context,
    create_queue,
    release_queue,
    other,
};

/// All times are steady ns.
struct Step {
    static constexpr std::uint32_t any_queue = UINT32_MAX;

    StepKind kind = StepKind::other;
    bool blocks = false;
    std::uint16_t label = 0; ///< For a launch, this is its key in `Steps::launches`.
    CallOrigin origin = {};
    std::uint32_t thread = 0;
    std::uint32_t queue = any_queue;
    std::uint64_t from = 0; ///< `from` and `to` lie around the driver's call.
    std::uint64_t to = 0;
    std::uint64_t start = 0; ///< `start` and `end` say when a command ran. They are 0 if that is not known.
    std::uint64_t end = 0;
    std::uint64_t bytes = 0;
    std::uint64_t object = 0; ///< It is as in `CallEvent`, or 0.

    bool is_command() const { return kind <= StepKind::migrate; }
    bool is_upload() const { return kind == StepKind::write || has(call_mark::copies_host_memory); }
    bool has(std::uint8_t mark) const { return (origin.marks & mark) != 0; }
};

/// Counts the transfers of one size from one stack.
struct TransferTally {
    std::uint64_t all = 0;
    std::uint64_t uninspected = 0; ///< This and the next are counted for uploads only.
    std::uint64_t held_already = 0;
    std::uint64_t in_round_trips = 0;
};

struct Steps {
    struct Launch {
        std::string kernel;
        Shape shape;
    };
    struct Place {
        std::optional<Site> site;
        std::uint64_t fingerprint = 0;
        bool is_in_opencv = false; ///< The call is OpenCV's, so the user cannot change how it is made.
        bool is_in_pyopencl = false;
    };

    /// The calls up to number `whole_until` are all here. Of the later ones there are stretches of `stretch` calls, in
    /// which each stands for `later_weight`.
    std::vector<Step> kept;
    std::uint32_t whole_until = UINT32_MAX;
    double later_weight = 1;
    static constexpr std::uint32_t stretch = 2048;

    std::map<std::uint16_t, Launch> launches;
    std::map<StackId, Place> places;
    /// It counts all transfers, by their stack's fingerprint and their size.
    std::map<std::pair<std::uint64_t, std::uint64_t>, TransferTally> transfers;
    std::map<std::uint32_t, bool> is_in_order; ///< It has each queue that was given a command.
    bool shares_memory = false;                ///< The host may read what kernels write without a command.
    bool has_gaps = false;                     ///< Events were dropped.
};

} // namespace clgauge::detail
