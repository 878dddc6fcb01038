"""The zip that an Office file or a book is."""

import errno
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jiaodui.documents import limits
from jiaodui.documents.document import Source, open_source, size_of
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr

_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, ValueError, OverflowError)


class Archive:
    def __init__(self, source: Source, damaged: Callable[[str], JiaoduiError]) -> None:
        """`damaged` makes the error from its reason."""
        self._source, self._damaged = source, damaged
        limits.require_size(size_of(source), limits.PACKAGE_BYTES, tr("the file"))
        with self.opened() as archive:
            self.sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        if len(self.sizes) > limits.PACKAGE_ENTRIES:
            raise JiaoduiError(tr("has more parts than the limit of {limit:,}", limit=limits.PACKAGE_ENTRIES))
        # zipfile never yields more than an entry declares, so the declared sizes can be trusted.
        limits.require_size(sum(self.sizes.values()), limits.UNPACKED_BYTES, tr("its unpacked size"))

    @contextmanager
    def opened(self) -> Iterator[zipfile.ZipFile]:
        try:
            # Both formats have UTF-8 names, whether or not the packer set the flag that says so.
            with open_source(self._source) as file, zipfile.ZipFile(file, metadata_encoding="utf-8") as archive:
                yield archive
        except UnicodeDecodeError:
            raise JiaoduiError(tr("the names of the files in it are not UTF-8; pack it again")) from None
        except _DAMAGE:
            raise self._damaged(tr("it cannot be unpacked")) from None
        except OSError as error:
            # Where bytes are missing, the zip's directory points before the start of the file.
            is_cut = error.errno in (errno.EINVAL, None)
            raise (self._damaged(tr("a part of it is missing")) if is_cut else error) from None

    def read(self, name: str) -> bytes:
        if name not in self.sizes:
            raise self._damaged(tr("it has no {part}", part=name))
        with self.opened() as archive:
            return archive.read(name)
