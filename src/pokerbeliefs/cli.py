"""The `pokerbeliefs` command. Each subcommand imports what it needs, so that help is quick."""

import logging
import os
import sys
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Annotated

import typer

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.garbage_collection import collect_rarely
from pokerbeliefs.core.project import (
    PROJECT,
    SHIPPED_MODELS,
    model_name,
)

MODEL_HELP = f"A model folder, a Hub name, or one that ships: {', '.join(SHIPPED_MODELS)}."
Model = Annotated[
    Path | None, typer.Option(help=MODEL_HELP, show_default="one that learned from such players")
]
Overlay = Annotated[
    Path | None, typer.Option(help="An overlay with `game`, such as a policy of your own.")
]
Seed = Annotated[
    int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same hands.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace --out if it exists.")]
Layers = Annotated[
    list[int] | None,
    typer.Option("--layer", min=0, help="Read this layer. Repeat it for more.", show_default="all"),
]
HandNumber = Annotated[int | None, typer.Option(min=1, help="Which hand of a file that has many.")]

app = typer.Typer(
    help="World models and beliefs in transformers trained on poker hands.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib import metadata

        typer.echo(f"pokerbeliefs {metadata.version('pokerbeliefs')}")
        raise typer.Exit


@app.callback()
def common_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command(
    context_settings={
        "allow_extra_args": True,
        "ignore_unknown_options": True,
        "help_option_names": ["--help", "-h"],
    },
    options_metavar="[TARGETS] [SNAKEMAKE OPTIONS]",
)
def run(context: typer.Context) -> None:
    """Run the workflow, and write results/NAME/report.html under this folder.

    \b
    --cores all                          train a small model and analyse it
    --configfile config/reference.yaml   analyse the model that ships instead
    --configfile mine.yaml               use your own settings
    --profile slurm                      send the jobs to a cluster
    --dry-run                            list the jobs, and run none
    results/default/figures/lens.png     make only this file

    Every option goes to Snakemake: see `snakemake --help` for the others.
    """
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(PROJECT / "Snakefile")]
    # `--profile slurm` and `--configfile config/smoke.yaml` mean the shipped ones, unless this
    # folder has its own.
    words = [word for option in context.args for word in _split_option(option)]
    options = [
        str(PROJECT / word) if _is_shipped(word) and not Path(word).exists() else word
        for word in _targets_first(words)
    ]
    os.execv(sys.executable, [*snakemake, *options])


@app.command()
def simulate(
    hands: Annotated[int, typer.Option(min=1, help="How many hands to play.")],
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same hands.")],
    out: Annotated[Path, typer.Option(help="A .parquet or .phhs file.")],
    players: Annotated[int | None, typer.Option(min=2, max=10, help="Seats at the table.")] = None,
    configfile: Annotated[Path | None, typer.Option(help="An overlay with other `game`.")] = None,
    cores: Annotated[int, typer.Option(min=1)] = os.cpu_count() or 1,
    force: Force = False,
) -> None:
    """Let the agents play hands."""
    _check_out(out, force, ".parquet", ".phhs")
    from pokerbeliefs.config import load_settings
    from pokerbeliefs.hands.phh.writer import write_phh
    from pokerbeliefs.hands.simulation import simulate_in_chunks
    from pokerbeliefs.hands.storage import write_hands

    changes = {"players": players} if players else {}
    game = load_settings(configfile, game=changes).game
    write = write_hands if out.suffix == ".parquet" else write_phh
    write(simulate_in_chunks(game, hands, seed, threads=cores), out)
    typer.echo(f"{hands:,} hands written to {out}")


@app.command("import")
def import_phh(
    paths: Annotated[list[Path], typer.Argument(help="Files of hands, or folders of them.")],
    out: Annotated[Path, typer.Option(help="A .parquet file.")],
    stakes: Annotated[
        tuple[int, int, int] | None,
        typer.Option(help="For ACPC logs.", metavar="SMALL_BLIND BIG_BLIND STACK"),
    ] = None,
    force: Force = False,
) -> None:
    """Read hands from PHH, card rooms' text or ACPC logs, checking each against the rules."""
    if stakes and not 0 < stakes[0] <= stakes[1] < stakes[2]:
        raise typer.BadParameter(
            "needs 0 < small blind <= big blind < stack", param_hint="--stakes"
        )
    _check_out(out, force, ".parquet")
    from pokerbeliefs.hands.files.stakes import Stakes
    from pokerbeliefs.hands.phh_reader import Tally, read_phh_in_chunks
    from pokerbeliefs.hands.storage import write_hands

    tally = Tally()
    write_hands(read_phh_in_chunks(paths, tally, stakes and Stakes(*stakes)), out)
    typer.echo(tally)


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="Hands from `simulate` or `import`.")],
    out: Annotated[Path, typer.Option(help="A .phhs file.")],
    force: Force = False,
) -> None:
    """Write stored hands as PHH."""
    _check_out(out, force, ".phhs")
    from pokerbeliefs.hands.phh.writer import write_phh
    from pokerbeliefs.hands.storage import read_in_chunks

    write_phh(read_in_chunks(file), out)


@app.command()
def predict(
    hand: Annotated[Path, typer.Argument(help="A hand: unfinished, or with a <GAP>.")],
    model: Model = None,
    seat: Annotated[int | None, typer.Option(min=1, help="Hide all cards but this seat's.")] = None,
    number: HandNumber = None,
) -> None:
    """Print the probabilities of the next action, fill a gap, or name hidden cards."""
    from pokerbeliefs.hands.numbered import find_hand
    from pokerbeliefs.hands.phh.question import read_question

    question = read_question(find_hand(hand, number))
    from pokerbeliefs.choosing import Chooser
    from pokerbeliefs.model.encoding import OPEN_VIEW
    from pokerbeliefs.model.prediction import answer, can_answer

    viewer, chooser = seat - 1 if seat else OPEN_VIEW, Chooser(model)
    players = chooser.players(question.hand.extras[0])
    folder = chooser.model(players, partial(can_answer, question, viewer))
    lines = list(answer(folder, question, viewer))
    chooser.announce(question.hand, players, folder, observes=False)
    typer.echo("\n".join(lines))


@app.command("range")
def show_ranges(
    hands: Annotated[Path, typer.Argument(help="A file of hands, in any format that we read.")],
    seat: Annotated[
        int | None,
        typer.Option(min=1, max=10, help="Whose view.", show_default="the first with known cards"),
    ] = None,
    number: HandNumber = None,
    model: Model = None,
    configfile: Overlay = None,
    out: Annotated[Path | None, typer.Option(help="A .parquet or .csv file.")] = None,
    force: Force = False,
) -> None:
    """Ask a model what the opponents hold, and give the Bayesian observer's answer too."""
    if out:
        _check_out(out, force, ".parquet", ".csv")
    from pokerbeliefs.choosing import Chooser
    from pokerbeliefs.hands.numbered import read_numbered
    from pokerbeliefs.model.abilities import Ability, require
    from pokerbeliefs.model.folders import find_model

    if model:
        require(find_model(model), {Ability.QUESTIONS})
    chooser, first = Chooser(model, configfile), next(chunks := read_numbered(hands, number))
    if len(first[0]) > 1 and not out:
        raise InputError(f"{hands} holds many hands: choose one with --number, or give --out")
    from pokerbeliefs.studies.answers.hand_ranges import RangeReader
    from pokerbeliefs.studies.answers.range_formats import chart_ranges, write_ranges

    reader = RangeReader(chooser, seat and seat - 1)
    ranges = reader.read(chain([first], chunks))
    if out:
        write_ranges(ranges, out)
        typer.echo(f"{reader}. Written to {out}")
    else:
        typer.echo("\n".join(chain.from_iterable(map(chart_ranges, ranges))), nl=False)


@app.command()
def explain(
    hand: Annotated[Path, typer.Argument(help="A hand, finished or not, in any format we read.")],
    out: Annotated[Path, typer.Option(help="An .html file.")],
    model: Model = None,
    seat: Annotated[
        int | None,
        typer.Option(min=1, help="Whose view.", show_default="who has known cards and acts most"),
    ] = None,
    number: HandNumber = None,
    configfile: Overlay = None,
    force: Force = False,
) -> None:
    """Write a page that steps through a hand as the model sees it."""
    _check_out(out, force, ".html")
    from pokerbeliefs.choosing import Chooser
    from pokerbeliefs.config import settings_for_model
    from pokerbeliefs.hands.numbered import find_hand
    from pokerbeliefs.hands.phh.question import read_so_far
    from pokerbeliefs.studies.hand_pages.settings import PageProbeRecipe

    played, events = read_so_far(entry := find_hand(hand, number))
    chooser = Chooser(model, configfile)
    folder = chooser.model(players := chooser.players(played.extras[0]))
    recipe = PageProbeRecipe.of(settings_for_model(folder, configfile))
    from pokerbeliefs.model.abilities import Ability, abilities
    from pokerbeliefs.model.storage import load_model
    from pokerbeliefs.report.pages import HandPage, write_hand_page
    from pokerbeliefs.studies.hand_pages.cache import find_page_probes
    from pokerbeliefs.studies.hand_pages.run import explain as explain_hand

    loaded = load_model(folder)
    chooser.announce(played, players, folder)
    probes = find_page_probes(loaded, folder, recipe)
    can_be_asked = Ability.QUESTIONS in abilities(folder)
    steps = explain_hand(loaded, probes, players, played, seat and seat - 1, events, can_be_asked)
    title = Path(entry.file).name + (f", hand [{entry.key}]" if entry.key else "")
    cautions = chooser.cautions(played, players, folder)
    write_hand_page(HandPage(steps, title, model_name(folder), cautions), out)
    typer.echo(f"Written to {out}")


@app.command()
def probe(
    target: Annotated[
        str, typer.Argument(help="Such as equity_postflop or range_strength; or FILE.py:NAME.")
    ],
    model: Annotated[Path, typer.Option(help=MODEL_HELP)] = Path("reference"),
    hands: Annotated[int, typer.Option(help="To fit on, to choose a layer and to score.")] = 1500,
    seed: Seed = 0,
    layers: Layers = None,
    mlp: Annotated[
        bool, typer.Option("--mlp", help="Fit an MLP as well as a linear probe.")
    ] = False,
    configfile: Overlay = None,
    out: Annotated[Path | None, typer.Option(help="A .csv file, for every layer's scores.")] = None,
    force: Force = False,
) -> None:
    """Fit one probe, and print its score beside its controls."""
    if out:
        _check_out(out, force, ".csv")
    from pokerbeliefs.benchmark.scoring import probe as run_probe
    from pokerbeliefs.core.files import replacing
    from pokerbeliefs.report.probe_table import probe_table

    metrics = run_probe(target, model, hands, seed, layers, mlp, configfile)
    typer.echo("\n".join([f"The model {model}, on {hands:,} fresh hands.", *probe_table(metrics)]))
    if out:
        with replacing(out) as draft:
            metrics.drop(columns="model").to_csv(draft, index=False)


@app.command()
def dataset(
    hands: Annotated[int, typer.Option(help="How many hands to play.")],
    out: Annotated[Path, typer.Option(help="A new folder.")],
    seed: Seed = 0,
    model: Annotated[Path | None, typer.Option(help=f"For activations. {MODEL_HELP}")] = None,
    layers: Layers = None,
    configfile: Overlay = None,
    force: Force = False,
) -> None:
    """Write decisions with their labels, true posteriors and activations, for pandas and numpy."""
    from pokerbeliefs.benchmark.export import write_dataset

    written = write_dataset(out, hands, seed, model, layers, configfile, force)
    typer.echo(f"{len(written.table):,} rows written to {out}. Its README.md describes them.")


@app.command()
def compare(
    results: Annotated[
        list[Path], typer.Argument(help="Results folders. A sweep may stand alone.")
    ],
    out: Annotated[Path | None, typer.Option(help="A .csv or .tex file.")] = None,
    force: Force = False,
) -> None:
    """Say which recipe is better, allowing for the test hands and the seeds."""
    if out:
        _check_out(out, force, ".csv", ".tex")
    from pokerbeliefs.core.files import replacing
    from pokerbeliefs.report.comparison import compare as compare_recipes
    from pokerbeliefs.report.comparison import read_recipes
    from pokerbeliefs.report.comparison_formats import as_csv, as_latex, as_text

    comparison = compare_recipes(read_recipes(results))
    typer.echo(as_text(comparison))
    if out:
        with replacing(out) as draft:
            form = as_csv if out.suffix == ".csv" else as_latex
            draft.write_text(form(comparison), encoding="utf-8", newline="")


@app.command()
def clean_cache(
    days: Annotated[float, typer.Option(min=0, help="Keep what was used in so many days.")] = 30,
    dry_run: Annotated[bool, typer.Option("--dry-run", "-n", help="Only list them.")] = False,
) -> None:
    """Remove old compiled kernels, equity tables, rivals and page probes. All can be made again."""
    from pokerbeliefs.core.cache import cache_folder, unused_entries
    from pokerbeliefs.core.files import remove

    unused = dict(unused_entries(days))
    for entry in unused:
        if dry_run:
            typer.echo(entry)
        else:
            remove(entry)
    done, megabytes = "Would remove" if dry_run else "Removed", sum(unused.values()) / 1e6
    typer.echo(f"{done} {len(unused)} entries of {megabytes:,.0f} MB from {cache_folder()}")


def _split_option(option: str) -> list[str]:
    return option.split("=", 1) if option.startswith(("--profile=", "--configfile=")) else [option]


def _targets_first(words: list[str]) -> list[str]:
    """Snakemake would take a target after `--configfile` or `--config` for one more value."""
    targets: list[str] = []
    others: list[str] = []
    option = ""
    for previous, word in pairwise(["", *words]):
        option = word if word.startswith("-") else option
        if word == option or previous == option:
            is_target = False
        elif option in ("--configfile", "--configfiles"):
            is_target = Path(word).suffix.lower() not in (".yaml", ".yml", ".json")
        else:
            is_target = option in ("--config", "-C") and "=" not in word
        (targets if is_target else others).append(word)
    return targets + others


def _is_shipped(word: str) -> bool:
    return word == "slurm" or (word.startswith("config/") and (PROJECT / word).is_file())


def _check_out(out: Path, force: bool, *suffixes: str) -> None:
    if out.suffix not in suffixes:
        raise typer.BadParameter(f"must end in {' or '.join(suffixes)}", param_hint="--out")
    if out.is_dir():
        raise InputError(f"{out} is a folder")
    if out.exists() and not force:
        raise InputError(f"{out} exists already. Add --force to replace it")


def main() -> None:
    collect_rarely()
    logging.basicConfig(format="%(message)s")
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
