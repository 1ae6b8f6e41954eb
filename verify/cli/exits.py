"""How a command ends. Exit code 1 means refuted, so no error may reach Python, which uses it."""

import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from clusterproof.algorithms import BadInput
from clusterproof.verify.inputs.code import own_fault
from clusterproof.verify.running.streams import Outlet

BAD_INPUT, UNKNOWN = 2, 3


def main(arguments: Sequence[str] | None = None) -> int:
    with Path(os.devnull).open("w") as nowhere:  # Python has None for a stream that is closed
        os.set_inheritable(nowhere.fileno(), True)  # it takes that stream's place in workers too
        output, errors = Outlet(sys.stdout or nowhere), Outlet(sys.stderr or nowhere)
        with redirect_stdout(output.text()), redirect_stderr(errors.text()):
            code = _run(sys.argv[1:] if arguments is None else arguments)
            sys.stdout.flush()
            if isinstance(output.error, BrokenPipeError):  # the reader has all that it wanted
                _tell("note: standard output was closed early; the exit code is not affected")
            elif output.error is not None:
                _tell(f"error: cannot write standard output: {output.error.strerror}")
                return BAD_INPUT
    return code


def _run(arguments: Sequence[str]) -> int:
    try:
        from clusterproof.verify.cli.app import run  # a broken install fails here

        return run(arguments)
    except BadInput as error:
        _tell(f"error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return UNKNOWN
    except UnicodeEncodeError as error:
        _tell(f"error: cannot write {error.object[error.start : error.end]!a} in {error.encoding}")
        return BAD_INPUT
    except BaseException as error:
        _tell(f"error: {own_fault(error)}")
        return UNKNOWN


def _tell(message: str) -> None:
    line = " ".join(message.split())
    print("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line), file=sys.stderr)
