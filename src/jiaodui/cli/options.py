"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from jiaodui.cli.windows import matching
from jiaodui.errors import JiaoduiError
from jiaodui.messages import speak, tr

if TYPE_CHECKING:
    from jiaodui.settings import Settings

_CHECKING, _FILES, _REPORT = "Checking", "Files", "Findings"


def _checking(help: str, **more: Any) -> Any:
    return Option(help=help, rich_help_panel=_CHECKING, show_default=False, **more)


def _files(name: str, help: str, **more: Any) -> Any:
    return Option(name, help=help, rich_help_panel=_FILES, show_default=False, **more)


def _report(help: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel=_REPORT, show_default=False, **more)


Checks = Annotated[str | None, _checking("Of spelling, grammar and rules, with commas; '' is only the glossary.")]
Profile = Annotated[
    Literal["general", "publishing", "official"] | None,
    _checking("general has what nobody disputes, publishing the national standards too, official also GB/T 9704."),
]
Select = Annotated[list[str] | None, _checking("Rules or prefixes to add to the profile.", metavar="RULES")]
Ignore = Annotated[list[str] | None, _checking("Rules or prefixes to take from the profile.", metavar="RULES")]
Corpus = Annotated[
    list[Path] | None,
    _checking("Your other documents, as evidence of your usage; may be repeated.", callback=matching, metavar="PATH"),
]
Cache = Annotated[bool | None, _checking("Read and write remembered results, as is the default.")]
Sensitivity = Annotated[
    Literal["low", "normal", "thorough", "high"] | None,
    _checking("low is safe to apply unseen; normal suits edited text, thorough raw manuscripts, high learners' text."),
]
Glossary = Annotated[Path | None, _checking("A file of 'wrong right' lines and protected words.")]
Rules = Annotated[Path | None, _checking("A file of your own rules.")]
Apply = Annotated[
    list[str] | None,
    Option(help="Write these rules' corrections too, though they are not safe or only warn.", metavar="RULES"),
]
Llm = Annotated[
    str | None, _checking("An OpenAI-compatible API, which is sent the text for a second reading.", metavar="URL")
]
LlmModel = Annotated[str | None, _checking("That API's model. The key comes from JIAODUI_LLM_KEY.", metavar="NAME")]
Model = Annotated[
    list[Path] | None,
    _checking("A model folder, instead of the package's; several form an ensemble.", metavar="FOLDER"),
]
Fast = Annotated[bool | None, _checking("Let a screen pass what looks clean, which misses a few errors.")]
Device = Annotated[str | None, _checking("auto, cpu or cuda.")]
Language = Annotated[Literal["auto", "zh", "en"] | None, _checking("Of the messages; auto follows the locale.")]
Config = Annotated[Path | None, _checking("A settings file, instead of the nearest jiaodui.toml or pyproject.toml.")]

Paths = Annotated[
    list[Path], Argument(help="Files and folders; - is standard input.", readable=False, callback=matching)
]
Encoding = Annotated[str | None, _files("--encoding", "Of text files, instead of detecting it.")]
Fields = Annotated[
    list[str] | None, _files("--field", "A column or JSON key to check; may be repeated.", metavar="NAME")
]
Exclude = Annotated[
    list[str] | None,
    _files("--exclude", "Leave out what matches, as in .gitignore; may be repeated.", metavar="PATTERN"),
]
Include = Annotated[
    list[str] | None,
    _files("--include", "A pattern of source code, JSON or YAML to check in folders.", metavar="PATTERN"),
]
Type = Annotated[str | None, _files("--type", "Read as if the name ended in this: txt, md, docx...")]

Format = Annotated[
    Literal["text", "json", "github", "sarif", "html", "xlsx"] | None,
    _report("text, unless the ending of --output says otherwise; xlsx is an errata sheet."),
]
Output = Annotated[Path | None, _report("Write the report to this file.", "--output", "-o")]
Warn = Annotated[
    list[str] | None, _report("Rules or prefixes that are reported, but neither fail nor are fixed.", metavar="RULES")
]
Since = Annotated[str | None, _report("Only lines changed since this git revision.", metavar="REV")]
Baseline = Annotated[Path | None, _report("Pass over the findings that this file records.")]
NoBaseline = Annotated[bool, _report("Do without the settings' baseline.", "--no-baseline")]
WriteBaseline = Annotated[Path | None, _report("Record today's findings in this file.")]
PruneBaseline = Annotated[bool, _report("Drop the baseline's entries that no longer occur.", "--prune-baseline")]

_SETTINGS = (
    "sensitivity", "glossary", "model", "fast", "device", "language", "profile", "corpus", "baseline", "cache",
    "encoding", "fields", "rules",
)  # fmt: skip


def _names(lists: list[str] | None) -> list[str]:
    return [name for names in lists or () for name in names.replace("，", " ").replace(",", " ").split()]


def applied(lists: list[str] | None) -> list[str]:
    """The rules and prefixes of `--apply`."""
    from jiaodui.checks.registry import is_under, rules_under

    for prefix in _names(lists):
        if is_under(prefix, "llm"):
            raise JiaoduiError(tr("an LLM's corrections are never written unseen; review them with --interactive"))
        rules_under(prefix)
    return _names(lists)


def overrule(settings: "Settings", given: dict[str, Any]) -> "Settings":
    """`given` holds a command's arguments by name. The rules that they name go on top of those in the settings."""
    from jiaodui.checks.registry import is_under, rules_under

    select, ignore, warn = (_names(given.get(flag)) for flag in ("select", "ignore", "warn"))
    for prefix in (*select, *ignore, *warn):
        rules_under(prefix)

    def standing(earlier: list[str]) -> list[str]:
        return [name for name in earlier if not any(is_under(name, later) for later in (*select, *ignore))]

    if "llm" in given:
        settings = settings.with_llm(given["llm"], given["llm_model"])
    return settings.overruled(
        checks=None if given.get("checks") is None else _names([given["checks"]]),
        select=standing(settings.select) + select,
        ignore=standing(settings.ignore) + ignore,
        warn=settings.warn + warn,
        **{name: given.get(name) for name in _SETTINGS},
    )


def held_back(settings: "Settings", given: dict[str, Any]) -> list[str]:
    """The safe rules that only a settings file turns on. It takes a flag to write more unseen."""
    from jiaodui.checks.registry import all_rules, chosen_rules

    on = chosen_rules(settings.profile, (*settings.select,), (*settings.ignore,), high=settings.sensitivity == "high")
    by_flags = given["profile"] or "general", (*_names(given["select"]),), ()
    return sorted(
        name for name in on - chosen_rules(*by_flags, high=given["sensitivity"] == "high") if all_rules()[name].safe
    )


def settings_of(given: dict[str, Any]) -> "Settings":
    """Those that apply in the working folder, overruled. Messages are in their language from here on."""
    from jiaodui.settings import load_settings

    settings = overrule(load_settings(Path.cwd(), given["config"])[0], given)
    speak(settings.language)
    return settings
