"""Trains and scores the models of both papers within a number of minutes, and prints their tables.

python benchmarks/both_papers.py DATA MINUTES [--small] [--runs 4] [--output FOLDER]

PLOME, cBERT and BERT train every weight, which wants a GPU. --small takes recipes/plome/small, for a CPU.
--runs is the size of the grammar paper's ensembles.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import grammar_paper
import plome_paper

# Each model, and the one whose number of steps it takes. PLOME's steps are the slowest, so it goes first.
PLOME_PEERS = {
    "plome-pretrained": None,
    "cbert-pretrained": "plome-pretrained",
    "plome": None,
    "cbert": "plome",
    "bert": "plome",
}
GRAMMAR_MODELS = ("transformer", "bert-encoder", "bert-fused")
MOST_PLOME_STEPS = 4000
SHORTEST_SECONDS = 1


class Job(NamedTuple):
    make: Callable
    trained: Path | None = None
    """The model's folder, or nothing if the job only scores."""
    peer: Path | None = None


def plome_jobs(given):
    for name, peer in PLOME_PEERS.items():
        folder, peers_folder = (model and plome_paper.folder_of(model, 0, given) for model in (name, peer))
        yield Job(partial(plome_paper.make_results, name, 0, given), folder, peers_folder)
    yield Job(partial(plome_paper.make_results, "plome-character", 0, given))


def grammar_jobs(given):
    for name in given.names:
        folders = grammar_paper.folders_of(name, given)
        for run, folder in enumerate(folders):
            yield Job(partial(grammar_paper.make_run, name, run, given), folder, folders[0] if run else None)
    for name in grammar_paper.ensembles(given):
        yield Job(partial(grammar_paper.make_ensemble, name, given))


def run_until(deadline, jobs):
    """Each run trains for an equal share of what is left, once time is set aside to prepare and score every job."""
    overheads = []
    for number, job in enumerate(jobs):
        began, left = time.monotonic(), jobs[number:]
        if not job.trained:
            job.make()
            continue
        # Until a job has been timed, half the time is set aside.
        set_aside = mean(overheads) * len(left) if overheads else (deadline - began) / 2
        seconds = (deadline - began - set_aside) / sum(bool(one.trained) for one in left)
        if job.peer:
            job.make({"steps": grammar_paper.last_logged(job.peer)["step"]})
        else:
            job.make({"minutes": max(seconds, SHORTEST_SECONDS) / 60})
        overheads.append(time.monotonic() - began - grammar_paper.last_logged(job.trained)["seconds"])


def main():
    began, parser = time.monotonic(), argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("minutes", type=float)
    parser.add_argument("--small", action="store_true")
    parser.add_argument("--runs", type=int, default=4)
    parser.add_argument("--output", type=Path, default=Path("runs/both-papers"))
    given = parser.parse_args()
    if given.output.exists():
        parser.error(f"{given.output} exists, and a timed run does not resume; remove it or choose another --output")
    size = "--small" if given.small else f"--steps={MOST_PLOME_STEPS}"
    plome = plome_paper.options([str(given.data), size, f"--output={given.output / 'plome'}"])
    plome.models = [*PLOME_PEERS, "plome-character"]
    grammar = grammar_paper.options(
        [str(given.data), *GRAMMAR_MODELS, f"--runs={given.runs}", f"--output={given.output / 'grammar'}"]
    )
    # Apart, since scoring one paper's model says nothing of how long the other's takes.
    seconds = 60 * given.minutes
    run_until(began + seconds / 2, [*grammar_jobs(grammar)])
    run_until(began + seconds, [*plome_jobs(plome)])
    plome_paper.report(plome)
    steps = {name: grammar_paper.last_logged(plome_paper.folder_of(name, 0, plome))["step"] for name in PLOME_PEERS}
    print("\nSteps: " + ", ".join(f"{name} {count:,}" for name, count in steps.items()))
    grammar_paper.report(grammar)
    print(f"\nThis took {(time.monotonic() - began) / 60:.1f} of the {given.minutes:g} minutes.")


if __name__ == "__main__":
    main()
