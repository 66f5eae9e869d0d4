"""Prints its process id, and then the number of each signal that it gets. It stops for SIGTSTP only if told to."""

import os
import signal
import sys

heard = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGUSR1, signal.SIGRTMIN, signal.SIGRTMAX}
if "ignore_stop" in sys.argv:
    heard.add(signal.SIGTSTP)
if "own_group" in sys.argv:
    os.setpgid(0, 0)
signal.pthread_sigmask(signal.SIG_BLOCK, heard)
print(os.getpid(), flush=True)
while (number := signal.sigwait(heard)) != signal.SIGRTMAX:
    print(int(number), flush=True)
