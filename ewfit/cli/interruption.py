"""Makes Ctrl-C and SIGTERM end the process, whatever it is doing.

Both raise `KeyboardInterrupt`, so that a command saves its work. But Python runs a handler only
between its own instructions, and a plug-in's compiled loop may never return. A thread that is woken
from C therefore ends the process after a few seconds. An interrupted run resumes in either case.
"""

import os
import signal
import socket
import sys
import threading
import time

GRACE_SECONDS = 4.0
STOPPING = (signal.SIGINT, signal.SIGTERM)


class Watchdog:
    """Only a process's own main thread may make one."""

    def __init__(self) -> None:
        #: What a shell reports for the first signal, once there has been one.
        self.status: int | None = None
        self.receiver, self.sender = socket.socketpair()
        self.sender.setblocking(False)
        signal.set_wakeup_fd(self.sender.fileno(), warn_on_full_buffer=False)
        if sys.platform != "win32":  # a signal to a plug-in's own child is not one to ewfit
            os.register_at_fork(after_in_child=forget_signals)
        signal.signal(signal.SIGTERM, self.interrupt)
        if callable(signal.getsignal(signal.SIGINT)):  # a shell's background job ignores it
            signal.signal(signal.SIGINT, self.interrupt)
        threading.Thread(target=self.watch, name="watchdog", daemon=True).start()

    def interrupt(self, number: int, _frame: object) -> None:
        self.status = self.status or 128 + number
        raise KeyboardInterrupt

    def watch(self) -> None:
        while (number := self.receiver.recv(1)[0]) not in STOPPING:
            pass
        time.sleep(GRACE_SECONDS)
        try:
            if multiprocessing := sys.modules.get("multiprocessing"):
                for worker in multiprocessing.active_children():
                    os.kill(worker.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
            os.write(2, b"interrupted, and ended by force; does a plug-in loop for ever?\n")
        finally:
            os._exit(128 + number)


def forget_signals() -> None:
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
