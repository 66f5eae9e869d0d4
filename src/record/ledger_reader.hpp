// Reads a ledger, which may be half written or another process's.
#pragma once

#include "os/mapping.hpp"
#include "record/activity.hpp"

namespace clgauge::detail {

struct LedgerOwner {
    std::string name;
    std::uint64_t start = 0; ///< It is in steady ns.
};

/// This and `read_ledger` throw `Error` if the block is damaged.
LedgerOwner read_owner(const Mapping& block);
/// Host time is counted up to `until`, in steady ns. The commands of the threads `others` are left out.
Activity read_ledger(const Mapping& block, std::uint64_t until, const ThreadTags& others = {});

} // namespace clgauge::detail
