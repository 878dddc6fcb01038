"""Bytes to text."""

import codecs
import gzip
import io
import zlib
from pathlib import Path
from typing import BinaryIO

import chardet

from jiaodui.errors import JiaoduiError

BYTE_ORDER_MARK = "\ufeff"
_SAMPLE_BYTES = 1 << 16
_ASCII = bytes(range(1, 128))
_EXPECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp950")


def _telling_bytes(file: BinaryIO) -> bytes:
    """The detector reads only a beginning, and a long one of ASCII would tell it nothing."""
    sample = file.read(_SAMPLE_BYTES)
    if sample[: _SAMPLE_BYTES >> 6].strip(_ASCII):
        return sample
    while sample and not sample.strip(_ASCII):
        sample = file.read(_SAMPLE_BYTES)
    return sample.lstrip(_ASCII) + file.read(_SAMPLE_BYTES)


def codec_for(file: BinaryIO, encoding: str | None = None) -> str:
    """A codec that treats a byte-order mark as a character, so that lengths in bytes can be counted."""
    sample = _telling_bytes(file)
    found = encoding or chardet.detect(sample, include_encodings=_EXPECTED, no_match_encoding="utf-8")["encoding"]
    if found is None:
        raise JiaoduiError("not a text file in UTF-8, UTF-16, GB18030 or Big5")
    try:
        "a".encode(found, "replace")
    except (LookupError, UnicodeError):
        raise JiaoduiError(f"unknown encoding: {found}") from None
    utf16 = "utf-16-be" if sample.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    codec = codecs.lookup(found).name
    return {"ascii": "utf-8", "utf-8-sig": "utf-8", "utf-16": utf16, "big5": "cp950"}.get(codec, codec)


def read_text(path: Path, encoding: str | None = None) -> str:
    """A data file's text, unpacked if its name ends in .gz."""
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return data.decode(codec_for(io.BytesIO(data), encoding)).removeprefix(BYTE_ORDER_MARK)
    except UnicodeDecodeError as error:
        raise JiaoduiError(f"{path}: byte {error.start} is not valid {error.encoding}; save it as UTF-8") from None
    except (OSError, EOFError, zlib.error, JiaoduiError) as error:
        raise JiaoduiError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Only CR and LF end a line: `str.splitlines` would also cut at characters inside a sentence."""
    text = read_text(path, encoding).replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n") if text else []
