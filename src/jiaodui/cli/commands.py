"""The commands and their flags."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from jiaodui.cli import options as o
from jiaodui.cli.windows import matching
from jiaodui.errors import needs_extra

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"jiaodui {version('jiaodui')}")
        raise typer.Exit


@app.callback()
def jiaodui(
    version: Annotated[bool, Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Proofread Chinese text and documents."""


@app.command()
def check(
    paths: o.Paths,
    format: o.Format = None,
    output: o.Output = None,
    warn: o.Warn = None,
    since: o.Since = None,
    baseline: o.Baseline = None,
    no_baseline: o.NoBaseline = False,
    write_baseline: o.WriteBaseline = None,
    prune_baseline: o.PruneBaseline = False,
    checks: o.Checks = None,
    profile: o.Profile = None,
    select: o.Select = None,
    ignore: o.Ignore = None,
    corpus: o.Corpus = None,
    sensitivity: o.Sensitivity = None,
    glossary: o.Glossary = None,
    rules: o.Rules = None,
    llm: o.Llm = None,
    llm_model: o.LlmModel = None,
    model: o.Model = None,
    fast: o.Fast = None,
    device: o.Device = None,
    language: o.Language = None,
    config: o.Config = None,
    cache: o.Cache = None,
    encoding: o.Encoding = None,
    fields: o.Fields = None,
    exclude: o.Exclude = None,
    include: o.Include = None,
    type: o.Type = None,
) -> None:
    """Report findings. Exits with 0 if there are none, 1 if there are, and 2 on a failure."""
    given = dict(locals())
    from jiaodui.cli.check import Checking, run_check

    raise typer.Exit(run_check(given, Checking(format, output, since, no_baseline, write_baseline, prune_baseline)))


@app.command()
def fix(
    paths: o.Paths,
    output: Annotated[Path | None, Option("--output", "-o", help="Write here instead of in place.")] = None,
    diff: Annotated[bool, Option("--diff", help="Show what would be written, and write nothing.")] = False,
    interactive: Annotated[bool, Option("--interactive", "-i", help="Ask about each finding.")] = False,
    accept: Annotated[bool, Option("--accept", help="In Word files, change the text without tracking.")] = False,
    apply: o.Apply = None,
    corrections: Annotated[
        Path | None, Option("--from", help="Write this file's corrections instead of finding any; - is standard input.")
    ] = None,
    baseline: o.Baseline = None,
    no_baseline: o.NoBaseline = False,
    warn: o.Warn = None,
    checks: o.Checks = None,
    profile: o.Profile = None,
    select: o.Select = None,
    ignore: o.Ignore = None,
    corpus: o.Corpus = None,
    sensitivity: o.Sensitivity = None,
    glossary: o.Glossary = None,
    rules: o.Rules = None,
    llm: o.Llm = None,
    llm_model: o.LlmModel = None,
    model: o.Model = None,
    fast: o.Fast = None,
    device: o.Device = None,
    language: o.Language = None,
    config: o.Config = None,
    cache: o.Cache = None,
    encoding: o.Encoding = None,
    fields: o.Fields = None,
    exclude: o.Exclude = None,
    include: o.Include = None,
    type: o.Type = None,
) -> None:
    """Correct files in place; Word files get tracked changes.

    Only safe corrections are written unseen. It says how many findings are left for you.
    """
    given = dict(locals())
    from jiaodui.cli.fix import Fixing, run_fix

    fixing = Fixing(output, diff, interactive, accept, no_baseline, o.applied(apply), corrections)
    raise typer.Exit(run_fix(given, fixing))


@app.command("rules")
def list_rules(
    rule: Annotated[str | None, Argument(help="A rule to explain, or a prefix such as punctuation.")] = None,
    profile: o.Profile = None,
    select: o.Select = None,
    ignore: o.Ignore = None,
    rules: o.Rules = None,
    language: o.Language = None,
    config: o.Config = None,
) -> None:
    """List the rules, their profiles and which are on here; or explain one, with its source and examples."""
    given = dict(locals())
    from jiaodui.cli.rules import show_rules

    show_rules(rule, o.settings_of(given))


@app.command()
def evaluate(
    gold: Annotated[Path, Argument(help="TSV pairs, an M2 file, or SIGHAN's SGML or truth file.")],
    metric: Annotated[Literal["spelling", "m2", "char"], Option(help="m2 and char score grammar.")] = "spelling",
    hypothesis: Annotated[Path | None, Option(help="Score this output instead of the model.")] = None,
    segmented: Annotated[bool, Option("--segmented", help="The hypothesis is already split into words.")] = False,
    input: Annotated[Path | None, Option(help="The sentences to correct, for a truth or M2 file.")] = None,
    format: Annotated[Literal["text", "json", "official"], Option(help="official is SIGHAN's report.")] = "text",
    checks: o.Checks = None,
    profile: o.Profile = None,
    select: o.Select = None,
    ignore: o.Ignore = None,
    corpus: o.Corpus = None,
    sensitivity: o.Sensitivity = None,
    glossary: o.Glossary = None,
    rules: o.Rules = None,
    model: o.Model = None,
    fast: o.Fast = None,
    device: o.Device = None,
    language: o.Language = None,
) -> None:
    """Score the model (at high sensitivity, unless told otherwise) or another system's output."""
    given = dict(locals())
    from jiaodui.cli.evaluate import Evaluation
    from jiaodui.settings import Settings

    Evaluation(gold, metric, hypothesis, segmented, input, format).run(o.overrule(Settings(), given))


@app.command()
def train(
    recipe: Annotated[
        Path, Argument(help="A recipe file, or a folder of numbered recipes, which are run in order; see recipes/.")
    ],
    data: Annotated[Path, Option(help="The folder that the recipe's data paths start from.")] = Path(),
    output: Annotated[Path | None, Option("--output", "-o", help="Instead of the recipe's output.")] = None,
    runs: Annotated[int, Option(min=1, help="Train this many seeds, and average their development figures.")] = 1,
) -> None:
    """Train a model into a folder that --model loads. Run it again to resume."""
    with needs_extra("train"):
        from jiaodui.training.run import train as run_recipe

        run_recipe(recipe, data, output, runs)


@app.command()
def adapt(
    texts: Annotated[
        list[Path], Argument(help="Your field's correct text, or TSV files of corrected pairs.", callback=matching)
    ],
    output: Annotated[Path, Option("--output", "-o", help="The new model folder.")],
    minutes: Annotated[float, Option(min=0.1, help="About how long to take, scoring included.")] = 20,
    model: Annotated[Path | None, Option(help="Start from this model instead of the package's.")] = None,
    encoding: o.Encoding = None,
) -> None:
    """Tune the model to your field, propose a glossary, and score it before and after."""
    with needs_extra("train"):
        from jiaodui.training.adapt.run import adapt as run_adapt

        run_adapt(texts, output, minutes, model, encoding)


@app.command()
def batch(
    source: Annotated[Path, Argument(metavar="IN", help="A text, JSON Lines or Parquet file, or a folder of them.")],
    target: Annotated[Path, Argument(metavar="OUT", help="A folder; or a file, if IN is one.")],
    field: Annotated[str, Option(help="The column or JSON key to correct.")] = "text",
    edits_field: Annotated[str, Option(help="The column or JSON key to add.")] = "edits",
    address: Annotated[str | None, Option(help="Of a Ray cluster's head, instead of running here.")] = None,
    checks: o.Checks = None,
    profile: o.Profile = None,
    select: o.Select = None,
    ignore: o.Ignore = None,
    corpus: o.Corpus = None,
    sensitivity: o.Sensitivity = None,
    glossary: o.Glossary = None,
    rules: o.Rules = None,
    model: o.Model = None,
    fast: o.Fast = None,
    device: o.Device = None,
    language: o.Language = None,
    config: o.Config = None,
    encoding: o.Encoding = None,
) -> None:
    """Correct a corpus with Ray, writing only what is safe. Run it again to resume."""
    given = dict(locals())
    with needs_extra("ray"):
        from jiaodui.batch.corpus import Columns
        from jiaodui.batch.job import run_batch
        from jiaodui.proofreader import model_checks

    # Nobody sees what is written, so only flags may widen it.
    settings = o.settings_of(given).overruled(sensitivity=sensitivity or "low")
    settings = settings.overruled(ignore=settings.ignore + o.held_back(settings, given))
    if settings.checks is None and (profile or select):
        settings = settings.overruled(checks=[*model_checks(settings.model), "rules"])
    if run_batch(source, target, Columns(field, edits_field), settings, address):
        raise typer.Exit(2)


@app.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on.")] = 8081,
    api_key: Annotated[str | None, Option(envvar="JIAODUI_API_KEY", help="Require this key.")] = None,
    allow_origin: Annotated[
        list[str] | None, Option(help="A web origin that may call the API, or *.", metavar="ORIGIN")
    ] = None,
    max_characters: Annotated[int, Option(min=1, help="In one request.")] = 100_000,
    max_requests: Annotated[int, Option(min=1, help="At work or waiting; more get 503.")] = 64,
    checks: o.Checks = None,
    profile: o.Profile = None,
    select: o.Select = None,
    ignore: o.Ignore = None,
    corpus: o.Corpus = None,
    sensitivity: o.Sensitivity = None,
    glossary: o.Glossary = None,
    rules: o.Rules = None,
    llm: o.Llm = None,
    llm_model: o.LlmModel = None,
    model: o.Model = None,
    fast: o.Fast = None,
    device: o.Device = None,
    language: o.Language = None,
    config: o.Config = None,
) -> None:
    """Serve a web page, LanguageTool's API and a JSON API."""
    given = dict(locals())
    with needs_extra("server"):
        from jiaodui.server.run import run_server
        from jiaodui.server.service import Policy

    settings = o.settings_of(given)
    run_server(settings, host, port, Policy(api_key, allow_origin or [], max_characters, max_requests))


@app.command("app")
def open_app(
    paths: Annotated[
        list[Path] | None, Argument(help="Documents to review.", readable=False, callback=matching)
    ] = None,
    quit: Annotated[bool, Option("--quit", help="Stop the app that is running.")] = False,
    language: o.Language = None,
) -> None:
    """Open the page in your browser, with these files in it. A second start uses the first."""
    with needs_extra("server"):
        from jiaodui.app.run import quit_app, run_app

    if quit:
        quit_app()
    else:
        run_app(paths or [], language or "auto")


@app.command()
def lsp(
    checks: o.Checks = None,
    profile: o.Profile = None,
    select: o.Select = None,
    ignore: o.Ignore = None,
    corpus: o.Corpus = None,
    sensitivity: o.Sensitivity = None,
    glossary: o.Glossary = None,
    rules: o.Rules = None,
    model: o.Model = None,
    fast: o.Fast = None,
    device: o.Device = None,
    language: o.Language = None,
    config: o.Config = None,
    cache: o.Cache = None,
    stdio: Annotated[bool, Option("--stdio", hidden=True, help="Some editors add this.")] = True,
) -> None:
    """Run a language server for editors, on standard input and output."""
    given = dict(locals())
    from jiaodui.lsp.server import create_server
    from jiaodui.settings import Settings, load_settings

    def settings_for(workspace: Path) -> tuple[Settings, Path]:
        settings, root = load_settings(workspace, config)
        return o.overrule(settings, given), root

    create_server(settings_for).start_io()


@app.command()
def mcp(
    folder: Annotated[Path, Argument(help="The only folder whose files the assistant may use.")] = Path(),
    checks: o.Checks = None,
    profile: o.Profile = None,
    select: o.Select = None,
    ignore: o.Ignore = None,
    corpus: o.Corpus = None,
    sensitivity: o.Sensitivity = None,
    glossary: o.Glossary = None,
    rules: o.Rules = None,
    model: o.Model = None,
    fast: o.Fast = None,
    device: o.Device = None,
    language: o.Language = None,
    config: o.Config = None,
) -> None:
    """Let an assistant read, check and correct documents, by MCP on standard input and output."""
    given = dict(locals())
    with needs_extra("mcp"):
        from jiaodui.mcp.server import create_server
    from jiaodui.settings import load_settings

    create_server(folder, o.overrule(load_settings(folder.absolute(), config)[0], given)).run()
