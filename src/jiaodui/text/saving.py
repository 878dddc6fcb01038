"""Writes a file without putting the old one at risk."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def real_path(path: Path) -> Path:
    """Where `path` leads, which need not exist yet. Unlike `resolve`, it meets a loop of links with an OSError."""
    with suppress(FileNotFoundError):
        path.stat()
    return path.resolve()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft to write, which then takes the place of `path` in one step or not at all."""
    target = real_path(path)
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".jiaodui-") as scratch:
        draft = Path(scratch, target.name)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if not target.exists():
            draft.replace(target)
        elif (old := target.stat()).st_nlink > 1:
            _overwrite(target, draft.read_bytes())
        else:
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(draft, old.st_uid, old.st_gid)
            shutil.copystat(target, draft)
            draft.touch()
            draft.replace(target)


def _overwrite(target: Path, content: bytes) -> None:
    """For a file with hard links, which a rename would part from it."""
    with target.open("rb+", buffering=0) as file:
        old_size = file.seek(0, os.SEEK_END)
        try:
            # Growing first meets a full disk while the old bytes are still whole.
            _write_all(file.fileno(), content[old_size:])
        except OSError:
            file.truncate(old_size)
            raise
        file.seek(0)
        _write_all(file.fileno(), content[:old_size])
        file.truncate(len(content))
        os.fsync(file.fileno())


def _write_all(descriptor: int, content: bytes) -> None:
    while content:
        content = content[os.write(descriptor, content) :]
