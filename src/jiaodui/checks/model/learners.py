"""The cascades that were fitted on text thick with errors, as learners' is."""

from jiaodui.checks.model.cascade import Cascade, Examiner
from jiaodui.checks.model.grammar.examiner import GrammarExaminer
from jiaodui.checks.model.ranking import StoredRanker
from jiaodui.checks.model.spelling.examiner import SpellingExaminer
from jiaodui.lexicon.usage import Usage
from jiaodui.runtime.folder import RANKER_FILES, ModelFolder
from jiaodui.runtime.session import Model


def cascades_of(folder: ModelFolder, model: Model, usage: Usage) -> dict[str, Cascade]:
    cascades = {}
    for check, record in folder.manifest.rankers.items():
        ranker, triage = RANKER_FILES[check]
        kind = SpellingExaminer if check == "spelling" else GrammarExaminer
        examiner: Examiner = kind(model, usage, record.verification)
        cascades[check] = Cascade(
            examiner,
            StoredRanker(folder.path / triage, record.triage.features) if record.triage else None,
            StoredRanker(folder.path / ranker, record.features),
        )
    return cascades
