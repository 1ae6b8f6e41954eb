import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterproof.reports import latex
from tests.reports import samples


@given(st.text())
def test_escaped_text_holds_no_command_of_its_own(text):
    ours = r"\\ensuremath\{(\\[A-Za-z]+|\{\}[\^_]\d|\{\}'|[o-])\}|\\text[a-z]+\{\}|\\dots\{\}"
    ours += r"|\\ifdefined\\Umathcode .\\else\{\[U\+\w+\]\}\\fi\{\}|\\[#$%&_{}]|\{[\[\]*]?\}"
    assert not set(re.sub(ours, "", latex.escape(text))) & set("\\{}$&#^_%~\n")


def test_a_run_has_a_row_for_each_request():
    text = latex.export(samples.claims()[:1]).replace(r"\allowbreak{}", "")
    assert r"1 & \{0..4\} & split \{0..4\} & meets A, B \\" in text
    assert len(re.findall(r"& (split|merge) ", text)) == 5


def test_a_counterexample_marks_just_the_entries_that_changed():
    broken = samples.axioms()[-1]
    n = len(broken.witness.input)
    assert latex.export([broken]).count(r"\underline") == n * (n - 1)  # scaling spares the zeros


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_export_compiles(tmp_path):
    everything = [[r] for batch in samples.batches() for whole in batch for r in whole.walk()]
    letters = "".join(map(chr, [*range(0x180), *range(0x391, 0x3CA), 0x2028, 0x1F600]))
    preamble = "".join(re.findall(r"\\usepackage\S*\}", latex.HEADER))
    body = "".join(map(latex.export, everything)) + latex.escape(letters)
    (tmp_path / "all.tex").write_text(
        f"\\documentclass{{article}}{preamble}\\begin{{document}}\n{body}\n\\end{{document}}",
        "utf-8",
    )
    words = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout[-2000:].decode(errors="replace")
