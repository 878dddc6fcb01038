"""What reading and writing each format costs beside the model, at two sizes; and a large glossary.

python benchmarks/documents.py
"""

import io
import random
import time
import zipfile

import docx
import pptx
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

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


def slides(count: int) -> bytes:
    deck, file = pptx.Presentation(), io.BytesIO()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = CLAUSES * count
    deck.save(file)
    return file.getvalue()


def book(count: int) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("META-INF/container.xml", '<container><rootfile full-path="a.opf"/></container>')
        archive.writestr("a.opf", '<package><item id="a" href="a.html" media-type="text/html"/></package>')
        archive.writestr("a.html", f"<p>{CLAUSES * count}</p>")
    return file.getvalue()


def proof(count: int) -> bytes:
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("STSong-Light"))
    canvas, text = Canvas(file := io.BytesIO()), CLAUSES * count
    for page in range(0, len(text), 1600):
        canvas.setFont("STSong-Light", 12)
        for row, start in enumerate(range(page, page + 1600, 40)):
            canvas.drawString(50, 780 - 18 * row, text[start : start + 40])
        canvas.showPage()
    canvas.save()
    return file.getvalue()


SINGLE_LINES = {
    "txt": lambda count: (CLAUSES * count).encode(),
    "md": lambda count: (f"{CLAUSES}**重点**[链接](a)" * count).encode(),
    "html": lambda count: (f"{CLAUSES}<b>重点</b>&amp;" * count).encode(),
    "csv": lambda count: (f"{CLAUSES}," * count).encode(),
    "jsonl": lambda count: f'{{"text": "{CLAUSES * count}"}}'.encode(),
    "mdx": lambda count: (f"{CLAUSES}<A b={{1}}>重点</A>" * count).encode(),
    "qmd": lambda count: (f"{CLAUSES}[@a] `r 1`" * count).encode(),
    "vue": lambda count: ("<template>" + f"{CLAUSES}<b>{{{{ a }}}}</b>" * count + "</template>").encode(),
    "rst": lambda count: (f"{CLAUSES} **重点** ``a`` " * count).encode(),
    "tex": lambda count: (f"{CLAUSES}\\emph{{重点}}$a$" * count).encode(),
    "typ": lambda count: (f"{CLAUSES}#emph[重点]$a$" * count).encode(),
    "ipynb": lambda count: f'{{"cells": [{{"cell_type": "markdown", "source": "{CLAUSES * count}"}}]}}'.encode(),
    "po": lambda count: f'msgid "a" msgstr "{f"{CLAUSES}%s" * count}"'.encode(),
    "json": lambda count: ("[" + f'"{CLAUSES}",' * count + "1]").encode(),
    "yaml": lambda count: ("[" + f"{CLAUSES}," * count + "1]").encode(),
    "js": lambda count: (f"f(/* {CLAUSES} */);" * count).encode(),
    "docx": word_file,
    "pptx": slides,
    "epub": book,
    "pdf": proof,
}


def seconds_to_fix(content: bytes, extension: str, proofreader: Proofreader) -> float:
    started = time.process_time()
    document = open_document(content, extension, ReadOptions())
    document.write(io.BytesIO(), list(find_in(document, pipeline_of(proofreader))), tracked=True)
    return time.process_time() - started


def main() -> None:
    proofreader, count = Proofreader(checks=[], glossary={"建康": "健康"}), (1 << 20) // len(CLAUSES.encode())
    for extension, make in SINGLE_LINES.items():
        seconds_to_fix(make(1), extension, proofreader)  # Loads the format's libraries.
        quarter, whole = (seconds_to_fix(make(size), extension, proofreader) for size in (count // 4, count))
        print(f"{extension}: one line with 0.25 MB of text {quarter:.2f} s, with 1 MB {whole:.2f} s")

    draw, characters = random.Random(0), [chr(code) for code in range(0x4E00, 0x6E00)]
    words = ["".join(draw.choices(characters, k=draw.randint(2, 6))) for _ in range(100_000)]
    started = time.process_time()
    large = Proofreader(checks=[], glossary={word: word if n % 2 else "对" for n, word in enumerate(words)})
    loaded = time.process_time() - started
    checked = seconds_to_fix(SINGLE_LINES["txt"](count), "txt", large)
    print(f"100,000 glossary entries: {loaded:.2f} s to start, {checked:.2f} s for 1 MB")


if __name__ == "__main__":
    main()
