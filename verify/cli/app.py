"""Assembling the commands, and turning bad input into one line and exit code 2."""

import inspect
import io
import os
import pkgutil
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from importlib import import_module
from itertools import permutations
from typing import Any

import typer

from clusterproof.algorithms import BadInput
from clusterproof.reports.wording import printable
from clusterproof.verify.cli import commands

BAD_INPUT, UNKNOWN = 2, 3

_OUTPUTS = {"csv", "graph", "junit", "ledger", "plot", "save", "store"}


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every terminal can print ≤
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        code = _application()(arguments or ["--help"], "clusterproof", standalone_mode=False)
    except BadInput as error:
        return _refuse(str(error))
    except typer.TyperException as error:
        return _refuse(error.format_message())
    except (KeyboardInterrupt, typer.Abort):
        return UNKNOWN
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return UNKNOWN
    return UNKNOWN if code == 130 else int(code)  # Typer answers Ctrl-C with 130


def _refuse(message: str) -> int:
    print(f"error: {printable(' '.join(message.split()))}", file=sys.stderr)
    return BAD_INPUT


def _application() -> typer.Typer:
    app = typer.Typer(
        help="A model checker for clustering theory.\n\n"
        "Exit codes: 0 proved, verified or tested; 1 refuted; 2 bad input; 3 unknown.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{module.name}").command
        app.command(module.name.strip("_").replace("_", "-"))(_flattened(command))
    return app


def _protect_files(values: dict[str, Any]) -> None:
    """Refuse to write to a file that any other argument names, such as the data."""
    named = [
        (option, os.path.realpath(re.sub(r"(?<=\.py):[\w.]+$", "", word)))
        for option, value in values.items()
        for word in map(str, value if isinstance(value, list | tuple) else [value])
        if (option in _OUTPUTS and value is not None) or "." in word or option == "data"
    ]
    for (option, path), (_, other) in permutations(named, 2):
        if option in _OUTPUTS and path == other:
            raise BadInput(f"--{option} would overwrite {values[option]}, which is named twice")


def _flattened(command: Callable[..., int]) -> Callable[..., int]:
    """Spread each dataclass parameter into its fields, so that commands can share options."""
    groups: dict[str, tuple[Any, list[str]]] = {}
    flat: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            fields = inspect.signature(parameter.annotation).parameters
            groups[parameter.name] = parameter.annotation, list(fields)
            flat += fields.values()
        else:
            flat.append(parameter)

    def run(**values: Any) -> int:
        _protect_files(values)
        grouped = {
            name: group(**{field: values.pop(field) for field in fields})
            for name, (group, fields) in groups.items()
        }
        return command(**values, **grouped)

    run.__doc__ = command.__doc__
    run.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    return run
