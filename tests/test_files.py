from pathlib import Path

import pytest

from ndttt import BadInput, TooLarge
from ndttt._files import parse_json, read_text, write_whole
from ndttt._formatting import amount, digits, quoted


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_usual_encoding_reads_the_same(tmp_path, encoding, end):
    (tmp_path / "f").write_bytes(f"3×3{end}café{end}".encode(encoding))
    assert read_text(tmp_path / "f", limit=100) == "3×3\ncafé\n"


def test_unreadable_and_oversized_files_are_refused(tmp_path):
    for path in (tmp_path, tmp_path / "missing"):
        with pytest.raises(BadInput, match="cannot read"):
            read_text(path, limit=10)
    with pytest.raises(TooLarge, match="10 bytes"):
        read_text(write_whole(tmp_path / "f", "x" * 11), limit=10)


def test_an_interrupted_write_leaves_the_old_file(tmp_path, monkeypatch):
    path = write_whole(tmp_path / "f", "old")

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_whole(path, "new")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"f": b"old"}


@pytest.mark.parametrize("text", ["", '{"a": ', "[" * 100_000, "9" * 10_000], ids=len)
def test_bad_json_is_one_message(text):
    with pytest.raises(BadInput, match="the file is not valid JSON"):
        parse_json(text, "the file")


def test_enormous_numbers_can_be_written():
    assert digits(10**5000 + 1) == "1" + "0" * 4999 + "1"
    assert amount(10**5000) == "about 1.0e+5000"
    assert len(quoted((10**5000,))) < 100
