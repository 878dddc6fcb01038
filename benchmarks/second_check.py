"""How much faster `check` is the second time, after one paragraph has changed. Run it on an idle machine.

python benchmarks/second_check.py FOLDER [flags of check]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PARAGRAPH = "\n\n这一段是新写的，所以以前没有检查过。我们以经把它放在最长的文件末尾，看看第二次检查要用多久。\n"


def check(scratch: Path, *arguments: str) -> tuple[float, tuple[int, bytes, bytes]]:
    """The seconds that a whole process takes, and all that it says."""
    command = [sys.executable, "-m", "jiaodui", "check", "--format", "json", *arguments, *sys.argv[2:]]
    environment = os.environ | {"JIAODUI_RESULTS": str(scratch / "results")}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=scratch, env=environment, input=b"", capture_output=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.decode())
    return time.perf_counter() - start, (done.returncode, done.stdout, done.stderr)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        documents = shutil.copytree(sys.argv[1], scratch / "documents", copy_function=shutil.copyfile)
        # A first run on a machine builds the model.
        check(scratch, "-", "--no-cache")
        first, _ = check(scratch, "documents")
        with max(documents.rglob("*.md"), key=lambda path: path.stat().st_size).open("a", encoding="utf-8") as file:
            file.write(PARAGRAPH)
        second, remembered = check(scratch, "documents")
        uncached, fresh = check(scratch, "documents", "--no-cache")
        size = sum(path.stat().st_size for path in (scratch / "results").iterdir())
    print(f"first check {first:.1f} s, second {second:.1f} s: {first / second:.1f} times as fast")
    print(f"--no-cache {uncached:.1f} s, same output: {remembered == fresh}; {size / 1e6:.1f} MB of results")
    sys.exit(remembered != fresh)


if __name__ == "__main__":
    main()
