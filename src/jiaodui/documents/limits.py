"""The sizes past which a file is refused. docs/documents.md lists them."""

from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

MEGABYTE = 1 << 20
STREAMED_BYTES = 2048 * MEGABYTE
WHOLE_TEXT_BYTES = 32 * MEGABYTE
NOTEBOOK_BYTES = 128 * MEGABYTE
LINE_CHARACTERS = 16 * MEGABYTE
PACKAGE_BYTES = 512 * MEGABYTE
UNPACKED_BYTES = 1024 * MEGABYTE
UNPACKED_XML_BYTES = 128 * MEGABYTE
PACKAGE_ENTRIES = 20_000
PDF_BYTES = 512 * MEGABYTE
PDF_CHARACTERS = 5_000_000
PDF_PAGES = 5_000
NESTING = 200


def require_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise JiaoduiError(tr("{what} is over the limit of {limit} MB; split it", what=what, limit=limit // MEGABYTE))


def too_deep() -> JiaoduiError:
    return JiaoduiError(tr("nested deeper than the limit of {limit} levels", limit=NESTING))


def require_depth(depth: int) -> None:
    if depth > NESTING:
        raise too_deep()
