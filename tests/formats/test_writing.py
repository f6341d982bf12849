import pytest

import graphelim as ge
from graphelim import examples
from helpers import binary


def test_the_text_is_as_one_would_type_it(tmp_path):
    a = ge.conditional("A", ["x", "y z"], [0.25, 0.75])
    b = ge.conditional("B", ["p", "q", "r"], {"x": [0.5, 0.5, 0], "y z": [0.125, 0.25, 0.625]}, a)
    ge.write_model(ge.BayesianNetwork([a, b]), tmp_path / "m.bif")
    assert (
        (tmp_path / "m.bif")
        .read_text()
        .endswith(
            'probability ( B | A ) {\n  (x) 0.5, 0.5, 0.0;\n  ("y z") 0.125, 0.25, 0.625;\n}\n'
        )
    )


@pytest.mark.parametrize("name", ["m.bif", "M.BIF.gz"])
def test_names_and_digits_survive(tmp_path, name):
    states = ("<3", "3-8_días", ">=8.5/wk", "(1, 2]", "", "a // b", "/* c", "table", "\\N", " ; ")
    odd = ge.Factor({"{x} | y": states}, [i / 45 for i in range(10)])
    child = ge.conditional("property", ["|"], dict.fromkeys(states, [1]), odd)
    model = ge.BayesianNetwork([odd, child, *examples.alarm().factors])
    ge.write_model(model, tmp_path / name)
    for got, right in zip(ge.read_model(tmp_path / name).factors, model.factors, strict=True):
        assert got.states == right.states and (got.values == right.values).all()


@pytest.mark.parametrize(
    "model",
    [
        examples.square(),
        ge.BayesianNetwork([binary("A", 0.5)]),
        *(ge.BayesianNetwork([ge.Factor({v: ["x"]}, [1])]) for v in ('a"b', "a\nb", (0, 1))),
    ],
)
def test_a_refused_write_leaves_the_file_alone(tmp_path, model):
    (tmp_path / "m.bif").write_text("old")
    with pytest.raises(ge.FormatError):
        ge.write_model(model, tmp_path / "m.bif")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_full_disk_leaves_the_file_alone(tmp_path, monkeypatch):
    def half(path, data):
        path.write_text("half")
        raise OSError("No space left on device")

    (tmp_path / "m.bif").write_text("old")
    monkeypatch.setattr("pathlib.Path.write_bytes", half)
    with pytest.raises(OSError):
        ge.write_model(examples.asia(), tmp_path / "m.bif")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
