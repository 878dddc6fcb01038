"""The figures of docs/speed.md: jiaodui and pycorrector's MacBertCorrector, in turn, on one machine.

pip install pycorrector torch
python benchmarks/speed.py DATA [--sentences 1000] [--peer-model NAME]

Each system runs in a process of its own, and no sentence occurs twice.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ONE_SENTENCE = "祝你身体建康！"
OURS = {
    "spelling": {"checks": ["spelling"]},
    "spelling and grammar": {"checks": ["spelling", "grammar"]},
    "those and the rules": {},
    "fast, spelling": {"checks": ["spelling"], "fast": True},
}


def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def run_peer(sentences, model):
    from pycorrector import MacBertCorrector

    corrector = MacBertCorrector(model)
    corrector.correct(ONE_SENTENCE)

    def correct(texts, size):
        outputs = []
        for first in range(0, len(texts), size):
            batch = texts[first : first + size]
            try:
                outputs += [result["target"] for result in corrector.correct_batch(batch, batch_size=size)]
            except IndexError:  # With plain BERT's weights it can trip in decoding, after the model has run.
                outputs += batch
        return outputs

    size = min((1, 2, 4, 16), key=lambda size: timed(lambda: correct(sentences[:32], size))[1])
    outputs, seconds = timed(lambda: correct(sentences, size))
    return {"seconds": seconds, "note": f"batch size {size}", "outputs": outputs}


def run_ours(sentences, keywords):
    from jiaodui import Proofreader

    proofreader = Proofreader(**keywords)
    proofreader.check(ONE_SENTENCE)
    outputs, seconds = timed(lambda: [report.corrected for report in proofreader.check_many(sentences)])
    return {"seconds": seconds, "note": "", "outputs": outputs}


def process(*arguments, stdin=""):
    """Its output, its seconds, and its peak memory in MB."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(stdin.encode())
        given.seek(0)
        began = time.perf_counter()
        child = subprocess.Popen([sys.executable, *arguments], stdin=given, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 1):
            sys.exit(f"{arguments} failed")
        output.seek(0)
        return output.read().decode(), seconds, usage.ru_maxrss / 1024


def throughput(pairs, peer_model):
    sentences = [source for source, _ in pairs]
    characters, peer_seconds = sum(map(len, sentences)), None
    print(f"{len(pairs)} sentences, {characters} characters\n")
    print("| system | characters a second | ratio | faulty fixed | clean changed | peak MB |")
    for name, setting in {"pycorrector": peer_model, **OURS}.items():
        output, _, memory = process(__file__, "--child", stdin=json.dumps([name, sentences, setting]))
        result = json.loads(output)
        peer_seconds = peer_seconds or result["seconds"]
        ratio = peer_seconds / result["seconds"]
        rows = [(*pair, made) for pair, made in zip(pairs, result["outputs"], strict=True)]
        fixed = [made == target for source, target, made in rows if source != target]
        changed = [made != source for source, target, made in rows if source == target]
        print(
            f"| {name} {result['note']} | {characters / result['seconds']:.0f} | {ratio:.2f} "
            f"| {sum(fixed)} of {len(fixed)} | {sum(changed)} of {len(changed)} | {memory:.0f} |",
            flush=True,
        )


def start_up(peer_model):
    program = f"from pycorrector import MacBertCorrector as M; print(M({peer_model!r}).correct({ONE_SENTENCE!r}))"
    turns = [
        (process("-c", program), process("-m", "jiaodui", "check", "-", "--no-cache", stdin=ONE_SENTENCE))
        for _ in range(3)
    ]
    peer, ours = (median(seconds for _, seconds, _ in runs) for runs in zip(*turns, strict=True))
    print(f"\nwhole process, one sentence: {ours:.2f} s against {peer:.2f} s, ratio {ours / peer:.2f}")
    print(f"--help: {process('-m', 'jiaodui', '--help')[1]:.2f} s", flush=True)


def memory(sentences):
    for text in ("\n".join(sentences[: len(sentences) // 10]), "\n".join(sentences)):
        peak = process("-m", "jiaodui", "check", "-", "--no-cache", stdin=text)[2]
        print(f"peak memory, {len(text)} characters: {peak:.0f} MB")


def main():
    if sys.argv[1:] == ["--child"]:
        name, sentences, setting = json.load(sys.stdin)
        print(json.dumps((run_ours if name in OURS else run_peer)(sentences, setting)))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=1000)
    parser.add_argument("--peer-model", default="shibing624/macbert4csc-base-chinese")
    parser.add_argument("--only", choices=["throughput", "start-up", "memory"])
    given = parser.parse_args()
    lines = (given.data / "spelling/cctc.dev.tsv").read_text(encoding="utf-8").splitlines()
    pairs = [*dict(line.split("\t") for line in lines).items()]
    random.Random(0).shuffle(pairs)
    process("-m", "jiaodui", "check", "-", stdin=ONE_SENTENCE)
    if given.only in (None, "throughput"):
        throughput(pairs[: given.sentences], given.peer_model)
    if given.only in (None, "start-up"):
        start_up(given.peer_model)
    if given.only in (None, "memory"):
        memory([source for source, _ in pairs[: 2 * given.sentences]])


if __name__ == "__main__":
    main()
