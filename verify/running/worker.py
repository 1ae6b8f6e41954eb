"""The process that runs users' code for the command line, and streams what it finds."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from typing import Any, Literal

from clusterproof.algorithms import BadInput
from clusterproof.verify.inputs.code import user_line
from clusterproof.verify.running.budget import Limits

Kind = Literal["started", "best", "stuck", "done", "refused", "crashed"]
Task = Callable[[Limits, Callable[[Any], None]], Any]
"""Work for a worker, such as `Job.run`. It takes limits and a listener for partial answers."""


def serve(connection: Connection) -> None:
    """Answer tasks until the supervisor hangs up."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the supervisor decides what Ctrl-C means
    os.dup2(2, 1)  # what users' code prints must stay out of the JSON
    sys.stdout = sys.stderr
    threading.Thread(target=_die_with_parent, daemon=True).start()
    lock = threading.Lock()

    def send(kind: Kind, content: Any = None) -> None:
        with lock:
            connection.send((kind, content))

    while True:
        try:
            task, limits = connection.recv()
        except EOFError:
            return
        send("started")
        overdue = threading.Timer(
            min(limits.timeout or threading.TIMEOUT_MAX, threading.TIMEOUT_MAX / 2),
            lambda: send("stuck", _running_line()),
        )
        overdue.daemon = True
        overdue.start()
        try:
            send("done", task(limits, lambda best: send("best", best)))
        except BadInput as error:
            send("refused", str(error))
        except Exception:
            send("crashed", traceback.format_exc())
        finally:
            overdue.cancel()


def _running_line() -> str | None:
    frame = sys._current_frames()[threading.main_thread().ident or 0]
    return user_line(traceback.extract_stack(frame))


def _die_with_parent() -> None:
    if (parent := parent_process()) is not None:
        parent.join()
        os._exit(1)
