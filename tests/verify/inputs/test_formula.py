import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterproof.algorithms import BadInput
from clusterproof.verify.inputs.formula import Formula


@pytest.mark.parametrize(
    ("text", "value", "most"),
    [
        ("ceil(log(243, 3))", "5", 5),
        ("ceil(log(125, 5))", "3", 3),
        ("floor(log2(2^100 - 1))", "99", 99),
        ("ceil(log2(2**100 + 1))", "101", 101),
        ("log2(6) - log2(3)", "1", 1),
        ("log2(5)*log(2, 5)", "1", 1),
        ("2^log2(5)", "5", 5),
        ("sqrt(2)*sqrt(8)", "4", 4),
        ("2*log2(5)", "4.643…", 4),
        ("-log2(5)", "-2.321…", -3),
        ("0.1*30", "3", 3),
        ("7/2", "7/2", 3),
        ("7//2", "3", 3),
        ("2*3^2", "18", 18),
        ("min(3, log2(9), 4) + max(1, comb(5, 2))", "13", 13),
        ("ln(25/16)/-ln(4/5)", "2", 2),
    ],
)
def test_values_are_exact(text, value, most):
    bound = Formula(text).at({})
    assert (bound.value, bound.most) == (value, most)


@given(st.integers(2, 12), st.integers(1, 40), st.integers(-1, 1))
def test_logarithms_round_rightly_beside_a_power(base, power, offset):
    x = base**power + offset
    least = next(e for e in range(50) if base**e >= x)
    assert Formula("ceil(log(x, b))").at({"x": x, "b": base}).most == least


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os').getcwd()", "not allowed"),
        ("m.real", "not allowed"),
        ("m < 3", "not allowed"),
        ("'a'", "not allowed"),
        ("2m", "not arithmetic"),
        ("", "not arithmetic"),
        ("log(m)", r"log\(x, base\)"),
        ("q", "names q"),
        ("1/(m - 4)", "divides by zero"),
        ("log2(m - 4)", "not positive"),
        ("log(m, 1)", "divides by zero"),
        ("9^9^9^9", "past the limit"),
        ("comb(10^9, 10^8)", "past the limit"),
        ("(-m)^(1/2)", "negative"),
        ("1+" * 600 + "1", "past the limit"),
    ],
)
def test_anything_else_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        Formula(text).at({"m": 4})
