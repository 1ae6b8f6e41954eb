import pytest

from clusterproof.algorithms import BadInput
from clusterproof.verify.inputs.table import read_table

ROWS = ((1, 0, 0), (0, 1, 0), (0, 1, 1), (1, 0, 0))
CLEAN = "1,0,0\n0,1,0\n0,1,1\n1,0,0\n"
NAMED = "id,a,b,c\np,1,0,0\nq,0,1,0\nr,0,1,1\ns,1,0,0\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **{"binary": True} | options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        NAMED,
        *(
            text.replace(",", mark)
            for text in (CLEAN, NAMED)
            for mark in [";", "\t", "|", " ", ", "]
        ),
        *(
            text.replace("\n", end)
            for text in (CLEAN, NAMED)
            for end in ["\r\n", "\r", "\n\n", ",,\n"]
        ),
        *(text.encode(name) for text in (CLEAN, NAMED) for name in ["utf-8-sig", "utf-16"]),
        NAMED.replace("p", "é").encode("cp1252"),
        NAMED.replace("1", "TRUE").replace("0", "false"),
        CLEAN.replace("1", "Yes").replace("0", "No"),
        CLEAN.replace("0", "0.0").replace("1", "1.0"),
        "x,y,z\n" + CLEAN,
        "0,1,2\n" + CLEAN,
        "f,t,n\n" + CLEAN,
        "x,y,z\n" + CLEAN.replace("1", "y").replace("0", "n"),
        "fruit,kind,size,a,b,c\np,k,s,y,n,n\nq,k,s,n,y,n\nr,k,s,n,y,y\ns,k,s,yes,no,no\n",
        "My data, 2026\n\n" + NAMED,
        "My data,,\n" + CLEAN,
        "# a note\n" + CLEAN,
        "sep=;\n" + NAMED.replace(",", ";"),
        NAMED.replace("id,", ""),
        NAMED.replace("id,", ","),
        ",0,1,2\n0,1,0,0\n1,0,1,0\n2,0,1,1\n3,1,0,0\n",
        "1,1,0,0\n2,0,1,0\n3,0,1,1\n4,1,0,0\n",
        "a,b,c,name\n1,0,0,p\n0,1,0,q\n0,1,1,r\n1,0,0,s\n",
        NAMED.replace("p", '"Lee, A"'),
        NAMED.replace("a,b,c", "2024,2025,2026"),
        NAMED.replace("\n", ",seen\n"),
        NAMED + "Total,2,2,1\n",
        NAMED.replace("1", "y").replace("0", "n"),
    ],
)
def test_files_as_people_save_them(read, content):
    assert read(content).rows == ROWS


def test_columns_can_be_chosen_and_are_reported(read):
    table = read(NAMED, columns=["C", "2"])
    assert table.rows == ((0, 1), (0, 0), (1, 0), (0, 1))
    assert table.ids == ("p", "q", "r", "s")
    assert "columns c, a; ids from column id" in table.summary


def test_a_named_column_with_no_numbers_is_not_dropped_silently(read):
    assert "left out column y" in read("x,y\n1,\n0,\n").summary


def test_ids_that_look_like_data(read):
    assert read("id,a\n0,1\n1,1\n").rows == ((1,), (1,))
    assert read("no,yes\nyes,no\n").rows == ((0, 1), (1, 0))
    assert read("refractive index,b\n1.5,2\n1.3,4\n", binary=False).ids is None
    assert read("0,1\n1,1\n").rows == ((0, 1), (1, 1))


def test_decimal_commas(read):
    assert read("x;y\n1,5;2\n-3;4,25\n", binary=False).rows == ((1.5, 2), (-3, 4.25))


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "no rows of numbers"),
        (NAMED.replace("q,0", "q,2"), {}, "line 3, column a holds '2'"),
        (NAMED.replace("r,0,1,1", "r,0,1"), {}, "line 4, column c is empty"),
        ("name,x,y\nann,n/a,2.5\nbo,3,4\n", {"binary": False}, "line 2, column x"),
        ("ann,,2.5\nbo,3,4\ncy,5,4\n", {"binary": False}, "line 1, column 2"),
        ("1,?,0\n" + CLEAN, {}, "line 1"),
        (NAMED, {"columns": ["d"]}, "no column 'd'"),
        (b"PK\x03\x04\x00\x00\x00", {}, "not a text file"),
        ("x;y\n1,500;2\n3;4\n", {"binary": False}, "decimals or thousands"),
        ("1,7\n2,5\n3,9\n4,2\n", {"binary": False}, "could be ids or data"),
    ],
)
def test_what_cannot_be_read_in_one_way_names_the_cause(read, content, options, cause):
    with pytest.raises(BadInput, match=cause):
        read(content, **options)
