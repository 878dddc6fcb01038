"""Tunes the encoder on a field's text, adds the field to the model's counts, and scores the result."""

import shutil
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random

import rjieba

from jiaodui.errors import JiaoduiError
from jiaodui.lexicon.counts import Counts
from jiaodui.lexicon.usage import Usage
from jiaodui.proofreader import Proofreader, pipeline_of
from jiaodui.reports.progress import say
from jiaodui.runtime.folder import SHIPPED, ModelFolder
from jiaodui.scoring.pairs import Pair
from jiaodui.scoring.spelling import HEADLINE, SpellingScores, changes_between, score_spelling
from jiaodui.training.adapt.terms import find_terms
from jiaodui.training.adapt.texts import FieldText, read_field
from jiaodui.training.carry import carry_rankers
from jiaodui.training.loop import Trainer
from jiaodui.training.plome.task import PlomeTask
from jiaodui.training.plome.typist import well_read_typist
from jiaodui.training.ranker.counting import count_runs
from jiaodui.training.recipe import PlomeRecipe, Schedule, Source, TrainingSource

GLOSSARY = "proposed.glossary"

_HELD_OUT_A_MINUTE, _MOST_HELD_OUT = 15, 400
_WORK = ".jiaodui-adapting"
_BATCH = 12
_MOST_EPOCHS = 8
_SAVING_SECONDS = 45
# The model's counts come from 13 million characters; the field's are scaled up to this many, within a limit.
_FIELD_CHARACTERS, _MOST_WEIGHT = 1_500_000, 12
_FEWEST_REAL_ERRORS = 10
_SENSITIVITIES = ("normal", "high")


def adapt(paths: Sequence[Path], output: Path, minutes: float, start: Path | None, encoding: str | None) -> None:
    deadline, folder = time.monotonic() + 60 * minutes, ModelFolder(start or SHIPPED)
    if not (folder.manifest.ranker and folder.manifest.network.lora_rank):
        raise JiaoduiError(f"{folder.path}: only a model with low-rank deltas and a ranker can be adapted")
    if output.exists() and (output.is_file() or {path.name for path in output.iterdir()} - {_WORK}):
        raise JiaoduiError(f"{output} is not empty; choose another output")
    field = read_field(paths, encoding, min(_MOST_HELD_OUT, max(20, round(_HELD_OUT_A_MINUTE * minutes))))
    say(f"{len(field.train)} sentences to learn from, {len(field.held_out)} held out")
    test, made_up = _test_pairs(field, folder)
    began = time.monotonic()
    before = _score(folder.path, test)
    deadline -= time.monotonic() - began + _SAVING_SECONDS

    work = output / _WORK
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    _tune(_recipe(field, test, folder, work), work, deadline)
    terms = _finish_folder(output, ModelFolder(work), folder, [pair.target for pair in field.train])
    shutil.rmtree(work)
    after = _score(output, test)

    print(f"{len(test)} held-out sentences, with {'simulated typing' if made_up else 'your own'} errors:")
    print(f"{'':16}{'precision':>10}{'recall':>8}{'F1':>7}{'clean changed':>15}")
    for sensitivity in _SENSITIVITIES:
        for name, scores in (
            (f"{sensitivity}, before", before[sensitivity]),
            (f"{sensitivity}, after", after[sensitivity]),
        ):
            score, changed = scores.metrics[HEADLINE], scores.false_positive_rate
            print(f"{name:16}{score.precision:10.1%}{score.recall:8.1%}{score.f1:7.1%}{changed:15.1%}")
    say(f"use it with --model {output}; {output / GLOSSARY} proposes {terms} terms to protect")


def _test_pairs(field: FieldText, folder: ModelFolder) -> tuple[list[Pair], bool]:
    """And whether their errors are made up."""
    aligned = [pair for pair in field.held_out if pair.aligned]
    if sum(pair.source != pair.target for pair in aligned) >= _FEWEST_REAL_ERRORS:
        return aligned, False
    typist, random = well_read_typist(folder, [pair.target for pair in field.train], []), Random(0)
    return [typist.mistype(Pair(target, target), 0.8, random) for _, target in field.held_out], True


def _score(model: Path, pairs: Sequence[Pair]) -> dict[str, SpellingScores]:
    pipeline, scores = pipeline_of(Proofreader(checks=["spelling"], model=model, llm="")), {}
    for sensitivity in _SENSITIVITIES:
        reports = pipeline.varied(sensitivity=sensitivity).check_many(source for source, _ in pairs)
        made = [changes_between(report.text, report.corrected) for report in reports]
        scores[sensitivity] = score_spelling([changes_between(*pair) for pair in pairs], made)
    return scores


def _recipe(field: FieldText, test: Sequence[Pair], folder: ModelFolder, work: Path) -> PlomeRecipe:
    def written(name: str, pairs: Sequence[Pair]) -> Path:
        (work / name).write_text("".join(f"{source}\t{target}\n" for source, target in pairs), encoding="utf-8")
        return Path(name)

    network, path = folder.manifest.network, written("train.tsv", field.train)
    # Slips keep the tagger, which shares the encoder, in practice.
    train = [TrainingSource(path=path, corrected=True, typos=1.8, slips=0.3 if network.tagger else 0)]
    if any(pair.source != pair.target for pair in field.train):
        train.append(TrainingSource(path=path, grammar=True, typos=0.6, teaches_typos=True))
    return PlomeRecipe(
        kind="plome",
        stage="finetune",
        start=str(folder.path),
        output=work,
        network=network,
        train=train,
        dev=[Source(path=written("dev.tsv", test[:_BATCH]))],
        schedule=Schedule(batch_size=_BATCH, learning_rate=4e-4, warmup=0.05, checkpoint_every=10**6, cpu_bf16=True),
        dropout=0,
        pick_by="loss",
        window=40,
        mask_correct=0.12,
        pronunciation_weight=0.25,
        gru_rate=0,
        int8=True,
        well_read_typist=True,
    )


def _tune(recipe: PlomeRecipe, work: Path, deadline: float) -> None:
    task = PlomeTask(recipe, work)
    steps, minutes = _MOST_EPOCHS * len(task) // _BATCH, (deadline - time.monotonic()) / 60
    if minutes <= 0:
        say("--minutes leaves no time for tuning; only the counts and the glossary will learn from your text")
    limits = {"steps": steps, "minutes": minutes} if minutes > 0 else {"steps": 1}
    schedule = recipe.schedule.model_copy(update=limits | {"evaluate_every": steps})
    Trainer(task, schedule, recipe.seed, work, {}).run()


def _finish_folder(output: Path, tuned: ModelFolder, start: ModelFolder, sentences: Sequence[str]) -> int:
    """Returns the number of terms. The ranker needs public data to refit, so it is carried over."""
    usage = Usage.read(start)
    terms = find_terms(sentences, usage)
    weight = max(1, min(_MOST_WEIGHT, _FIELD_CHARACTERS / sum(map(len, sentences))))
    words = Counter(word for sentence in sentences for word in rjieba.cut(sentence, False)) | Counter(terms)
    usage = usage._replace(
        words=usage.words.plus(Counts.of(words), weight), runs=usage.runs.plus(count_runs(sentences, 1), weight)
    )
    carry_rankers(start, tuned, output, usage)
    heading = "# Terms found in your text. Each is protected; delete those that are not terms.\n"
    (output / GLOSSARY).write_text(heading + "".join(f"{term}\n" for term in terms), encoding="utf-8")
    return len(terms)
