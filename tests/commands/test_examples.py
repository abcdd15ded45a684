from pathlib import Path

import pytest

import oddsmith
from oddsmith.commands.examples import catalogue

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_every_file_is_listed_with_a_description():
    rows = oddsmith.examples().tables["examples"].rows
    assert {name for name, _ in rows} == {path.relative_to(EXAMPLES).as_posix() for path in EXAMPLES.glob("*/*.*")}
    assert all(about for _, about in rows)


def test_each_can_be_copied_by_its_listed_name(tmp_path):
    for number, example in enumerate(catalogue()):
        oddsmith.examples(f"{example.kind}/{example.name}", to=tmp_path / str(number))
        assert (tmp_path / str(number)).read_bytes() == example.path.read_bytes()


def test_a_copy_never_overwrites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert oddsmith.examples("Cornhole").summary == ("Try: oddsmith solve cornhole.toml",)
    Path("cornhole.toml").write_text("mine")
    with pytest.raises(oddsmith.OddsmithError, match="already exists"):
        oddsmith.examples("cornhole")
    assert Path("cornhole.toml").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "words"), [("cornhol", 'Did you mean "cornhole"'), ("../pyproject.toml", "no example")]
)
def test_unknown_names(name, words):
    with pytest.raises(oddsmith.OddsmithError, match=words):
        oddsmith.examples(name)
