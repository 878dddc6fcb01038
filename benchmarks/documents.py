"""What reading and writing each format costs beside the model, at two sizes; and a large glossary.

python benchmarks/documents.py
"""

import io
import random
import time

import docx

from jiaodui import Proofreader
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import open_document
from jiaodui.proofreader import pipeline_of

CLAUSES = "我们沿着河边的小路一直往北走，" * 5 + "祝你身体建康，"


def word_file(count: int) -> bytes:
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(CLAUSES * count)
    document.save(file)
    return file.getvalue()


SINGLE_LINES = {
    "txt": lambda count: (CLAUSES * count).encode(),
    "md": lambda count: (f"{CLAUSES}**重点**[链接](a)" * count).encode(),
    "html": lambda count: (f"{CLAUSES}<b>重点</b>&amp;" * count).encode(),
    "csv": lambda count: (f"{CLAUSES}," * count).encode(),
    "jsonl": lambda count: f'{{"text": "{CLAUSES * count}"}}'.encode(),
    "docx": word_file,
}


def seconds_to_fix(content: bytes, extension: str, proofreader: Proofreader) -> float:
    started = time.process_time()
    document = open_document(content, extension, ReadOptions())
    document.write(io.BytesIO(), list(find_in(document, pipeline_of(proofreader))), tracked=True)
    return time.process_time() - started


def main() -> None:
    proofreader, count = Proofreader(checks=[], glossary={"建康": "健康"}), (1 << 20) // len(CLAUSES.encode())
    for extension, make in SINGLE_LINES.items():
        one, four = (seconds_to_fix(make(megabytes * count), extension, proofreader) for megabytes in (1, 4))
        print(f"{extension}: one line of 1 MB {one:.2f} s, of 4 MB {four:.2f} s")

    draw, characters = random.Random(0), [chr(code) for code in range(0x4E00, 0x6E00)]
    words = ["".join(draw.choices(characters, k=draw.randint(2, 6))) for _ in range(100_000)]
    started = time.process_time()
    large = Proofreader(checks=[], glossary={word: word if n % 2 else "对" for n, word in enumerate(words)})
    loaded = time.process_time() - started
    checked = seconds_to_fix(SINGLE_LINES["txt"](count), "txt", large)
    print(f"100,000 glossary entries: {loaded:.2f} s to start, {checked:.2f} s for 1 MB")


if __name__ == "__main__":
    main()
