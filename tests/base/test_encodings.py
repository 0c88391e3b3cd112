import pytest

from cardproof import BadInput
from cardproof.base.files import document

WESTERN = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1", "cp1252"]


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("hand 0: 5j\n", WESTERN),
        ("hand\xa00: Phönix\n", WESTERN),
        ("# plain\n" * 2000 + "# café\n", WESTERN),
        ("# it\u2019s known\nwish.make\n", ["utf-8", "utf-16", "cp1252"]),
        ("hand 0: 5♠ 6♥\n", ["utf-8", "utf-16"]),
        ("", ["utf-8", "utf-8-sig", "utf-16"]),
    ],
    ids=["plain", "umlaut", "late accent", "apostrophe", "suits", "empty"],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, text, encodings):
    for encoding in encodings:
        (tmp_path / "file").write_text(text, encoding, newline="\r\n")
        with document(tmp_path / "file") as read:
            assert read == text, encoding


def test_a_binary_file_is_named(tmp_path):
    (tmp_path / "file").write_bytes(bytes(range(256)))
    with pytest.raises(BadInput, match="file: it is a binary file"), document(tmp_path / "file"):
        pass
