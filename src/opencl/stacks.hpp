// Takes the calling thread's stack. That costs microseconds, so call it with no lock held and outside any timed call.
#pragma once

#include "record/stack_table.hpp"

namespace clgauge::detail {

/// Stores the stack in the current ledger. Returns `StackId::none`, at little cost, if there is no
/// ledger or it takes no stacks, as in a test binary's cases. It also does so when there is no more room for stacks.
StackId intern_current_stack();

/// Returns the stack for `Ledger::add_stack`. It is never freed, and is null once the process has had too many.
const Stack* current_stack();

} // namespace clgauge::detail
