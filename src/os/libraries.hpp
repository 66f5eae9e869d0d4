// Finds symbols in shared libraries, without going through clgauge's own dlsym.
#pragma once

namespace clgauge::detail {

using Address = void*;
using Dlsym = Address (*)(Address library, const char* name) noexcept;

/// These two work before any constructor has run, since sanitizers and allocators call dlsym that early.
Dlsym system_dlsym();
/// Returns the dlsym of another wrapper, if one stands between ours and the system's.
Dlsym next_dlsym() noexcept;

/// Says that this copy of clgauge was opened by a running program, as Python does, so that none of its symbols comes
/// before another's. It then gets in front of the process by rewriting imports. Call this before any look-up.
void note_opened_late();
bool was_opened_late();

/// Returns the definition that comes after this program's or library's own. For a copy that was opened late, that is
/// the process's first.
Address next_symbol(const char* name);

/// Clears dlerror when it ends, since the program must not find our failed look-ups there.
class DlerrorGuard {
public:
    DlerrorGuard() = default;
    ~DlerrorGuard();
    DlerrorGuard(const DlerrorGuard&) = delete;
    DlerrorGuard& operator=(const DlerrorGuard&) = delete;
};

} // namespace clgauge::detail
