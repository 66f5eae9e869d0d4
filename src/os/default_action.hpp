// Puts a handler in the place of the default action of SIGTERM, SIGINT and SIGHUP, out of the program's sight.
#pragma once

#include <csignal>

namespace clgauge::detail {

using SignalHandler = void (*)(int signal, siginfo_t* origin, void* context);

/// Until `restore_default_actions`, the handler runs wherever one of these signals would have killed this process.
/// The program is still told that the action is SIG_DFL. All signals are blocked in the handler.
void replace_default_actions(SignalHandler handler);
void restore_default_actions();

/// Kills the process as the default action would have. A signal handler may call it.
[[noreturn]] void take_default_action(int signal);

} // namespace clgauge::detail
