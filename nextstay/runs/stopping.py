"""Ending a run in this process on Ctrl-C or SIGTERM. Airflow would retry the task, or not notice at all."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOPPING = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def exit_on_signal(before_exit: Callable[[], None]) -> Iterator[None]:
    """Each task installs a handler of its own, so the signals are read from Python's wake-up socket."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    screen = os.dup(sys.stderr.fileno())

    def watch() -> None:
        while number := receiver.recv(1):
            if number[0] in STOPPING:
                try:
                    before_exit()
                finally:
                    os.write(screen, b"\nStopped. `nextstay status` shows the release that readers see.\n")
                    os._exit(128 + number[0])

    handlers = {number: signal.signal(number, lambda *_: None) for number in STOPPING}
    earlier_socket = signal.set_wakeup_fd(sender.fileno())
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(earlier_socket)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        sender.shutdown(socket.SHUT_WR)
        watcher.join()
        sender.close()
        receiver.close()
        os.close(screen)
