from io import BytesIO

import pytest

from knuckle_rules import textfile
from knuckle_rules.errors import UnreadableFile
from knuckle_rules.textfile import numbered_lines, read_stream, read_text

TEXT = "join Zoë\n\n# a note\n,,\n4\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_usual_encoding_and_line_ending_gives_the_same_lines(encoding, ending):
    text = read_stream(BytesIO(TEXT.replace("\n", ending).encode(encoding)), "moves")
    assert list(numbered_lines(text)) == [(1, "join Zoë"), (5, "4")]


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1", b"trotter\0 side-dot\n\n"])
def test_a_binary_file_is_refused_by_name(data):
    with pytest.raises(UnreadableFile, match=r"photo\.png is not a text file"):
        read_stream(BytesIO(data), "photo.png")


def test_a_file_past_the_limit_is_refused_without_being_read_to_its_end(monkeypatch):
    monkeypatch.setattr(textfile, "LARGEST_FILE_BYTES", 10)
    stream = BytesIO(b"4\n" * 100)
    with pytest.raises(UnreadableFile, match="larger than the limit"):
        read_stream(stream, "moves")
    assert stream.tell() == 11


@pytest.mark.parametrize("name", ["missing.txt", "", "a\0b"])
def test_a_path_that_is_no_file_is_explained(tmp_path, name):
    with pytest.raises(UnreadableFile, match="Give the path of a text file"):
        read_text(tmp_path / name)
