import re
import shutil
import subprocess
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterproof.reports import latex
from clusterproof.reports.mathematics import Atom, formula, pieces
from clusterproof.verify.inputs.formula import Formula
from tests.reports import samples


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("At most (k − 1)(2⌈lg m⌉ − 1).", r"At most $(k-1)(2\lceil \mathrm{lg}\,m\rceil -1)$."),
        ("Within n^(k−1) − k requests", r"Within ${n}^{k-1}-k$ requests"),
        ("O(n^max(3k−5, 2k−2)), so", r"$O({n}^{\mathrm{max}(3k-5,2k-2)})$, so"),
        ("With α = 1/k², a set", r"With $\alpha =1/{k}^{2}$, a set"),
        ("so log₆(targets) are", r"so ${\mathrm{log}}_{6}(\mathrm{targets})$ are"),
        ("(for k ≥ 2) n times", r"(for $k\geq 2$) $n$ times"),
        ("For k ≥ 2, n is free", r"For $k\geq 2$, $n$ is free"),
    ],
)
def test_mathematics_is_found_in_a_sentence(sentence, expected):
    assert latex.prose(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    ["A k-means log, as I say", "Theorem 3.1 (2008)", "m=8 k=2..4", "z3 and/or min-sum", "<b> f(x"],
)
def test_other_words_stay_text(sentence):
    assert pieces(sentence) == [sentence]


def spelled(row, script="{}{}{}"):
    return "".join(
        node.text
        if isinstance(node, Atom)
        else script.format(spelled([node.base], script), "", spelled(node.script, script))
        for node in row
    )


@given(st.lists(st.sampled_from([*"ak2 ()^−+≤,.²₃⌈⌉/|{}<", "lg", "max", " ", " "])).map("".join))
def test_typesetting_loses_only_spaces_and_the_marks_of_an_exponent(sentence):
    def kept(text):
        return re.sub(r"[ ^(){}]", "", unicodedata.normalize("NFKC", text))

    found = "".join(p if isinstance(p, str) else spelled(p) for p in pieces(sentence))
    assert kept(found) == kept(sentence)


@pytest.mark.parametrize(
    ("bound", "printed"),
    [
        ("(k-1)*(2*ceil(log2(m))-1)", "(k−1)(2⌈log[2](m)⌉−1)"),
        ("n^(2*k - 3)", "n[2k−3]"),
        ("m - (k - 1)", "m−(k−1)"),
        ("m/(2*k)", "m/(2k)"),
        ("m/2*k", "m/2·k"),
        ("2*3^k", "2·3[k]"),
        ("(m^k)^2", "(m[k])[2]"),
        ("(-m)^2 + m*-k", "(−m)[2]+m(−k)"),
        ("m//2 + log(m, 3) + comb(m, k)", "⌊m/2⌋+log[3](m)+C(m,k)"),
    ],
)
def test_a_bound_keeps_the_brackets_that_it_needs(bound, printed):
    Formula(bound)  # it is one that a user can give
    assert spelled(formula(bound), "{}{}[{}]") == printed


@pytest.mark.parametrize("text", ["", "m +", "__import__('os')", "(" * 500, "1+" * 499 + "'"])
def test_what_is_not_arithmetic_is_not_typeset(text):
    assert formula(text) is None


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
