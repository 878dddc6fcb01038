"""Bytes to text."""

import codecs
import gzip
import zlib
from pathlib import Path

import chardet

from jiaodui.errors import JiaoduiError

BYTE_ORDER_MARK = "\ufeff"
SAMPLE_BYTES = 1 << 20
_EXPECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp950")


def codec_for(sample: bytes, encoding: str | None = None) -> str:
    """A codec that treats a byte-order mark as a character, so that lengths in bytes can be counted."""
    found = encoding or chardet.detect(sample, include_encodings=_EXPECTED, no_match_encoding="utf-8")["encoding"]
    if found is None:
        raise JiaoduiError("not a text file in UTF-8, UTF-16, GB18030 or Big5")
    try:
        "".encode(found)
    except LookupError:
        raise JiaoduiError(f"unknown encoding: {found}") from None
    utf16 = "utf-16-be" if sample.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    codec = codecs.lookup(found).name
    return {"ascii": "utf-8", "utf-8-sig": "utf-8", "utf-16": utf16, "big5": "cp950"}.get(codec, codec)


def read_text(path: Path) -> str:
    """A data file's text, unpacked if its name ends in .gz."""
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return data.decode(codec_for(data[:SAMPLE_BYTES])).removeprefix(BYTE_ORDER_MARK)
    except UnicodeDecodeError as error:
        raise JiaoduiError(f"{path}: byte {error.start} is not valid {error.encoding}; save it as UTF-8") from None
    except (OSError, EOFError, zlib.error, JiaoduiError) as error:
        raise JiaoduiError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_lines(path: Path) -> list[str]:
    """Only CR and LF end a line: `str.splitlines` would also cut at characters inside a sentence."""
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n") if text else []
