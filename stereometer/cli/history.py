import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import stereometer
from stereometer.cli.app import EXIT_PARTIAL, StudyOption, app, console
from stereometer.cli.archives import DateOrderOption, MapOption, parse_mapping
from stereometer.cli.progress import progress_bar

if TYPE_CHECKING:
    from stereometer.results import StoredCorpus

history = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(history, name="history", help="Historical embeddings and the MAC analyses.")

CorpusArgument = Annotated[str, typer.Argument(metavar="CORPUS", help="The corpus's name.")]
NameOption = Annotated[
    str | None,
    typer.Option("--name", metavar="NAME", help="The corpus's name. By default, its file's."),
]
TraitsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Traits, one a line, in place of the lexicon's.")
]
NormsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The valence norms of Warriner et al., as CSV.")
]


@history.command("import")
def import_(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="A HistWords zip or folder, word2vec files with a year in their names, or a "
            "corpus to download: eng-all, eng-fiction-all or coha-word.",
        ),
    ],
    name: NameOption = None,
    year: Annotated[
        int | None, typer.Option("--year", metavar="YEAR", help="The year of a single file.")
    ] = None,
    traits: TraitsOption = None,
    norms: NormsOption = None,
    study: StudyOption = Path(),
) -> None:
    """Analyse a series of embeddings and store the results. The files can then be deleted.

    Example: stereometer history import eng-all_sgns.zip --norms warriner.csv
    """
    with progress_bar(logged=True) as progress:
        stored = stereometer.Study(study).import_history(
            paths, name=name, year=year, traits=traits, norms=norms, progress=progress
        )
    _describe(stored)


@history.command()
def train(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Dated archives. By default, the study's posts."),
    ] = None,
    name: NameOption = None,
    period: Annotated[
        str | None,
        typer.Option(
            metavar="KIND",
            help="decade, year, quarter, month, week or day. By default decade, or year for texts "
            "that span under 30 years.",
        ),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Which of the study's sources, if it has several."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The SVD's seed.")] = 0,
    mapping: MapOption = None,
    date_order: DateOrderOption = None,
    traits: TraitsOption = None,
    norms: NormsOption = None,
    study: StudyOption = Path(),
) -> None:
    """Train embeddings for each period of some texts, analyse them and store the results.

    Example: stereometer history train speeches.jsonl --period decade
    """
    with progress_bar(logged=True) as progress:
        stored = stereometer.Study(study).train_history(
            *files or [],
            name=name,
            period=period,
            source=source,
            seed=seed,
            mapping=parse_mapping(mapping),
            date_order=date_order,
            traits=traits,
            norms=norms,
            progress=progress,
        )
    _describe(stored)


@history.command()
def report(
    name: Annotated[
        str | None, typer.Argument(metavar="[CORPUS]", help="One corpus. By default, all of them.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="By default, reports/history.html."),
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Write a page of the paper's tables and figures, for each corpus and as published.

    Example: stereometer history report
    """
    with progress_bar() as progress:
        path = stereometer.Study(study).report_history(name, output=output, progress=progress)
    console.print(f"Wrote {path}")


@history.command()
def compare(name: CorpusArgument, study: StudyOption = Path()) -> None:
    """Set a corpus's results beside each figure of the published tables, as CSV.

    Example: stereometer history compare eng-all
    """
    replication = stereometer.Study(study).compare_history(name)
    stereometer.write_csv(replication.figures, sys.stdout)
    console.print(replication.summary())


@history.command()
def remove(name: CorpusArgument, study: StudyOption = Path()) -> None:
    """Remove a corpus's results from the study.

    Example: stereometer history remove speeches
    """
    stereometer.Study(study).remove_history(name)
    console.print(f"Removed {name}. Refresh its page with: stereometer history report")


def _describe(corpus: "StoredCorpus") -> None:
    console.print(f"{corpus.summary()} Next: stereometer history report")
    if corpus.downloads:
        console.print(f"The download is in {corpus.downloads}, and can be deleted.")
    if not corpus.tally.clean:
        raise typer.Exit(EXIT_PARTIAL)
