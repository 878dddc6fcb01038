"""The sizes past which a file is refused. docs/documents.md lists them."""

from jiaodui.errors import JiaoduiError

MEGABYTE = 1 << 20
STREAMED_BYTES = 2048 * MEGABYTE
WHOLE_TEXT_BYTES = 32 * MEGABYTE
LINE_CHARACTERS = 16 * MEGABYTE
PACKAGE_BYTES = 512 * MEGABYTE
UNPACKED_BYTES = 1024 * MEGABYTE
UNPACKED_XML_BYTES = 128 * MEGABYTE
PACKAGE_ENTRIES = 20_000
NESTING = 200


def require_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise JiaoduiError(f"{what} is over the limit of {limit // MEGABYTE} MB; split it")


def require_depth(depth: int) -> None:
    if depth > NESTING:
        raise JiaoduiError(f"nested deeper than the limit of {NESTING} levels")
