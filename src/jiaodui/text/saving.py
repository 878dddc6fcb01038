"""Writes a file without putting the old one at risk."""

import errno
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from jiaodui.errors import describe
from jiaodui.messages import tr

_ON_WINDOWS = os.name == "nt"


def real_path(path: Path) -> Path:
    """Where `path` leads, which need not exist yet. Unlike `resolve`, it meets a loop of links with an OSError."""
    with suppress(FileNotFoundError):
        path.stat()
    return path.resolve()


@contextmanager
def replacing(path: Path, last_check: Callable[[], object] = object) -> Iterator[Path]:
    """Yields a draft to write, which then takes the place of `path`, with its owner and permissions.

    `last_check` is called at the last moment, and may raise to leave the old file as it is.
    """
    target = real_path(path)
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, tr("the file is read-only"), str(path))
    scratch = target.with_name(f".jiaodui-{secrets.token_hex(6)}")
    try:
        # On Windows a private folder would hand its owner-only permissions on to the finished file.
        scratch.mkdir(0o777 if _ON_WINDOWS else 0o700)
        draft = scratch / target.name
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if not target.exists() or _made_like(target, draft):
            last_check()
            draft.replace(target)
        else:
            content, spare = draft.read_bytes(), f"{target.stem[:40]}{target.suffix[:10]}{scratch.name}.bak"
            last_check()
            _overwrite(target, content, spare)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _made_like(target: Path, draft: Path) -> bool:
    """False where a rename would lose something: hard links, another user's ownership, Windows' permissions."""
    old = target.stat()
    if _ON_WINDOWS or old.st_nlink > 1:
        return False
    with suppress(OSError):
        os.chown(draft, old.st_uid, old.st_gid)
    new = draft.stat()
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        return False
    shutil.copystat(target, draft)
    draft.touch()
    return True


def _overwrite(target: Path, content: bytes, spare_name: str) -> None:
    """A copy of the old content stands beside the file until the new is whole, in case the process is killed."""
    spare = target.with_name(spare_name)
    with target.open("rb+", buffering=0) as file:
        old = file.read()
        try:
            with open(spare, "xb", opener=partial(os.open, mode=0o600)) as copy:
                copy.write(old)
                copy.flush()
                os.fsync(copy.fileno())
            # Growing first meets a full disk while the old bytes are still whole.
            _write_all(file.fileno(), content[len(old) :])
        except BaseException:
            file.truncate(len(old))
            spare.unlink(missing_ok=True)
            raise

        def finish() -> None:
            file.seek(0)
            _write_all(file.fileno(), content[: len(old)])
            file.truncate(len(content))
            os.fsync(file.fileno())
            spare.unlink(missing_ok=True)

        try:
            finish()
        except KeyboardInterrupt:
            finish()
            raise
        except OSError as error:
            reason = tr("{reason}; the original is kept as {path}", reason=describe(error), path=spare)
            raise OSError(None, reason, str(target)) from None


def _write_all(descriptor: int, content: bytes) -> None:
    while content:
        content = content[os.write(descriptor, content) :]
