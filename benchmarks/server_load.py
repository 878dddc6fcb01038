"""32 clients against a server on this machine for two minutes, beside the library on the same sentences.

python benchmarks/server_load.py PAIRS.tsv
"""

import asyncio
import random
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil

from jiaodui import Proofreader
from jiaodui.scoring.pairs import read_pairs

CLIENTS, SECONDS, LIBRARY_SENTENCES, LONG_SENTENCES = 32, 120, 600, 200


async def ask(client: httpx.AsyncClient, text: str) -> tuple[dict, float]:
    started = time.perf_counter()
    answer = (await client.post("/v1/check", json={"text": text})).raise_for_status().json()
    restored = list(answer["corrected"])
    for edit in answer["edits"]:
        restored[edit["start"]] = edit["original"]
    assert "".join(restored) == text, "a request got another's result"
    return answer, time.perf_counter() - started


async def load(url: str, server: psutil.Process, texts: list[str], expected: dict[str, str]) -> float:
    """Returns characters a second. Any lost request or wrong answer raises."""
    remaining, characters, waits, memory = iter(texts), 0, [], []
    async with httpx.AsyncClient(base_url=url, timeout=60, trust_env=False) as client:
        started = time.perf_counter()

        async def keep_asking() -> None:
            nonlocal characters
            while time.perf_counter() - started < SECONDS:
                text = next(remaining)
                answer, waited = await ask(client, text)
                assert answer["corrected"] == expected.get(text, answer["corrected"]), "differs from the library"
                characters += len(text)
                waits.append(waited)

        async def watch_memory() -> None:
            for _ in range(6):
                await asyncio.sleep(SECONDS / 6)
                memory.append(server.memory_info().rss >> 20)

        await asyncio.gather(watch_memory(), *(keep_asking() for _ in range(CLIENTS)))
        speed = characters / (time.perf_counter() - started)
        print(f"{len(waits)} requests, none lost or wrong; median wait {statistics.median(waits):.2f} s")
        print(f"server memory every {SECONDS // 6} s, in MB: {memory}")

        long_text = "\n".join(next(remaining) for _ in range(LONG_SENTENCES))
        document = asyncio.ensure_future(ask(client, long_text))
        short = []
        while not document.done():
            short.append((await ask(client, next(remaining)))[1])
        print(f"beside a {document.result()[1]:.1f} s document, the slowest short request took {max(short):.2f} s")
    return speed


def main(pairs: str) -> None:
    # No sentence repeats, so none is answered from memory.
    texts = sorted({pair.source for pair in read_pairs(Path(pairs))})
    random.Random(0).shuffle(texts)
    proofreader, started = Proofreader(), time.perf_counter()
    expected = {report.text: report.corrected for report in proofreader.check_many(texts[:LIBRARY_SENTENCES])}
    library = sum(map(len, expected)) / (time.perf_counter() - started)

    command = [sys.executable, "-m", "jiaodui", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://127\S+", line)))
            served = asyncio.run(load(url, psutil.Process(server.pid), texts, expected))
        finally:
            server.terminate()
    print(f"characters a second: library {library:.0f}, server {served:.0f} ({served / library:.0%})")
    print(f"the server stopped with status {server.returncode}")


if __name__ == "__main__":
    main(sys.argv[1])
