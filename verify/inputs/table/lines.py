"""The lines of a text file that hold cells, found without keeping the file in memory."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TextIO

from clusterproof.algorithms.errors import PastLimit
from clusterproof.verify.inputs.table.sheet import Unclear

MOST_CHARACTERS = 2**22

_SKIPPED = re.compile(
    r"""
      [\s,;|"\x1a]*$                # no cell holds anything
    | [\s|:+=]*---[\s|:+=-]*$       # a rule, such as |---|---|
    | \s*(?P<comment>```|[#%](?!    # a comment, but not
        \d | [^\s,;|]*[,;\t|]       # an id such as #1, or a header such as #,x,y
        | N/A | [A-Z/0]+[!?]        # or a spreadsheet's error
      ))
    """,
    re.VERBOSE,
)
_OPEN_QUOTE = re.compile(r'(^|[,;\t|] ?)"[^"]*$')


def numbered_lines(file: TextIO, name: str, comments: dict[int, str]) -> Iterator[tuple[int, str]]:
    """Each line with its number. A quoted cell may run on. Comments go to `comments` instead."""
    file.seek(0)
    lines = enumerate(iter(partial(file.readline, MOST_CHARACTERS + 1), ""), 1)
    for position, line in lines:
        if len(line) > MOST_CHARACTERS:
            raise PastLimit(f"{name} is past the limit of {MOST_CHARACTERS:,} characters a line")
        if not line[0].isalnum() and (skipped := _SKIPPED.match(line)):
            if skipped["comment"]:
                comments[position] = line
            continue
        if '"' in line and line.count('"') % 2 and _OPEN_QUOTE.search(line.replace('""', "")):
            for _, more in lines:
                line = f"{line.rstrip()} {more}"
                if more.count('"') % 2 or len(line) > 2**16:
                    break
            if line.count('"') % 2:
                raise Unclear(f"line {position} opens a quotation mark that is never closed")
        yield position, line
