"""32 clients against a server on this machine, beside the library on the same sentences. It takes about 4 minutes.

python benchmarks/server_load.py PAIRS.tsv [SECONDS]
"""

import asyncio
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import httpx
import psutil

from jiaodui import Proofreader
from jiaodui.scoring.pairs import read_pairs
from jiaodui.text.edit import splice

CLIENTS, SAMPLES = 32, 9
LIBRARY_SHARE = 0.1
LONG_SENTENCES, MANUSCRIPT_CHARACTERS = 200, 100_000


def never_twice(sentences: list[str]) -> Iterator[str]:
    """A sentence that repeated would be answered from memory, so each later round numbers them."""
    return (f"{lap}、{sentence}" if lap else sentence for lap in count() for sentence in sentences)


async def ask(client: httpx.AsyncClient, text: str) -> tuple[str, float]:
    started = time.perf_counter()
    answer = (await client.post("/v1/check", json={"text": text})).raise_for_status().json()
    changes = ((edit["start"], edit["end"], edit["replacement"]) for edit in answer["edits"])
    assert splice(text, changes) == answer["corrected"], "a request got another's result"
    return answer["corrected"], time.perf_counter() - started


async def crowd(
    client: httpx.AsyncClient, server: psutil.Process, texts: Iterator[str], expected: dict[str, str], seconds: float
) -> float:
    """Returns characters a second. Any lost request or wrong answer raises."""
    characters, waits, memory, started = 0, [], [], time.perf_counter()

    async def keep_asking() -> None:
        nonlocal characters
        while time.perf_counter() - started < seconds:
            text = next(texts)
            corrected, waited = await ask(client, text)
            assert corrected == expected.get(text, corrected), "differs from the library"
            characters += len(text)
            waits.append(waited)

    async def watch_memory() -> None:
        for _ in range(SAMPLES):
            await asyncio.sleep(seconds / SAMPLES)
            memory.append(server.memory_info().rss >> 20)

    await asyncio.gather(watch_memory(), *(keep_asking() for _ in range(CLIENTS)))
    print(f"{len(waits)} requests, none lost or wrong; median wait {statistics.median(waits):.2f} s")
    print(f"server memory every {seconds / SAMPLES:.0f} s, in MB: {memory}")
    return characters / (time.perf_counter() - started)


async def beside_a_document(client: httpx.AsyncClient, texts: Iterator[str]) -> None:
    document, short = asyncio.ensure_future(ask(client, "\n".join(islice(texts, LONG_SENTENCES)))), []
    while not document.done():
        short.append((await ask(client, next(texts)))[1])
    print(f"beside a {document.result()[1]:.1f} s document, the slowest short request took {max(short):.2f} s")


async def first_findings(client: httpx.AsyncClient, texts: Iterator[str]) -> None:
    text = "\n".join(islice(texts, MANUSCRIPT_CHARACTERS // 10))[:MANUSCRIPT_CHARACTERS]
    started = time.perf_counter()
    async with client.stream("POST", "/page/review", content='{"name": "a.txt"}\n' + text) as answer:
        async for line in answer.raise_for_status().aiter_lines():
            if span := json.loads(line).get("span"):
                waited = time.perf_counter() - started
                print(f"a file of {len(text):,} characters: findings for the first {span[1]:,} after {waited:.1f} s")
                return


async def load(
    url: str, server: psutil.Process, texts: Iterator[str], expected: dict[str, str], seconds: float
) -> float:
    async with httpx.AsyncClient(base_url=url, timeout=120, trust_env=False) as client:
        speed = await crowd(client, server, texts, expected, seconds)
        await beside_a_document(client, texts)
        await first_findings(client, texts)
    return speed


def in_the_library(texts: Iterator[str], seconds: float) -> tuple[dict[str, str], float]:
    """Each text's correction, and characters a second."""
    proofreader, expected = Proofreader(), {}
    proofreader.check("先把模型加载好。")
    started = time.perf_counter()
    for report in proofreader.check_many(texts):
        expected[report.text] = report.corrected
        if time.perf_counter() - started > seconds:
            break
    return expected, sum(map(len, expected)) / (time.perf_counter() - started)


def main(pairs: str, seconds: str = "180") -> None:
    sentences = sorted({pair.source for pair in read_pairs(Path(pairs))})
    random.Random(0).shuffle(sentences)
    expected, library = in_the_library(never_twice(sentences), LIBRARY_SHARE * float(seconds))

    command = [sys.executable, "-m", "jiaodui", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://127[\d.:]+", line)))
            served = asyncio.run(
                load(url, psutil.Process(server.pid), never_twice(sentences), expected, float(seconds))
            )
        finally:
            server.terminate()
    print(f"characters a second: library {library:.0f}, server {served:.0f} ({served / library:.0%})")
    print(f"the server stopped with status {server.returncode}")


if __name__ == "__main__":
    main(*sys.argv[1:])
