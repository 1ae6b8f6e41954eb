"""Standard output and error that never raise, so that a failed write cannot pass for a verdict."""

import io
import os
from typing import Any, TextIO


class Outlet(io.RawIOBase):
    """Passes bytes on to a stream. After an error it keeps that, and drops the rest."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def text(self) -> TextIO:
        # Not every terminal can print ≤.
        return io.TextIOWrapper(
            io.BufferedWriter(self), self._stream.encoding, "backslashreplace", line_buffering=True
        )

    def write(self, content: Any) -> int:
        try:
            written = self._stream.buffer.write(content)
            self._stream.flush()
        except OSError as error:
            self.error = error
            # Python flushes the stream again as it exits, and would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            return len(content)
        return written

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()
