import pytest

from graphelim import cli
from graphelim.papers.quiz import DEFAULT_DRILLS
from graphelim.papers.secret import digest


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The folder of quizzes, with a fixed secret, in a bare course in the working directory."""
    course = tmp_path / "teaching"
    for name in [*DEFAULT_DRILLS, "project-1-factors", "project-2-elimination"]:
        (course / "source" / name).mkdir(parents=True)
        (course / "source" / name / f"{name}.ipynb").touch()
    (course / "nbgrader_config.py").touch()
    (course / "quizzes").mkdir()
    (course / "quizzes/secret.txt").write_text(f"fixed {digest('fixed')}")
    monkeypatch.chdir(tmp_path)
    return course / "quizzes"


@pytest.fixture
def quiz(home, capsys):
    """Run the command, with these names if any, and give what it said."""

    def run(arguments, names=(), status=0):
        (home.parents[1] / "class.txt").write_text("\n".join(names), "utf-8")
        listed = ["--names", "class.txt"] if names else []
        found = cli.main(["teach", "quiz", *arguments.split(), *listed])
        said = "".join(capsys.readouterr())
        assert found == status, said
        return said

    return run
