import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stereometer.cli.app import EXIT_PARTIAL, StudyOption, app, console
from stereometer.cli.progress import progress_bar
from stereometer.cli.replay import DateOrderOption, MapOption

if TYPE_CHECKING:
    from stereometer.history.analysis.series import Progress
    from stereometer.history.corpora import StoredCorpus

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
        int | None,
        typer.Option(
            "--year", min=1000, max=9998, metavar="YEAR", help="The year of a single file."
        ),
    ] = None,
    traits: TraitsOption = None,
    norms: NormsOption = None,
    study: StudyOption = Path(),
) -> None:
    """Analyse a series of embeddings and store the results. The files can then be deleted.

    Example: stereometer history import eng-all_sgns.zip --norms warriner.csv
    """
    from stereometer.history.importing import import_embeddings
    from stereometer.jobs.folder import StudyFolder

    folder = StudyFolder.open(study)
    with _steps() as progress:
        stored = import_embeddings(
            folder, paths, name=name, year=year, traits=traits, norms=norms, progress=progress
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
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="The SVD's seed.")
    ] = 0,
    mapping: MapOption = None,
    date_order: DateOrderOption = None,
    traits: TraitsOption = None,
    norms: NormsOption = None,
    study: StudyOption = Path(),
) -> None:
    """Train embeddings for each period of some texts, analyse them and store the results.

    Example: stereometer history train speeches.jsonl --period decade
    """
    from stereometer.collector.archives.options import parse_mapping
    from stereometer.history.training import train_embeddings
    from stereometer.jobs.folder import StudyFolder

    folder = StudyFolder.open(study)
    with _steps() as progress:
        stored = train_embeddings(
            folder,
            files or [],
            name=name,
            period=period,
            source=source,
            seed=seed,
            mapping=parse_mapping(mapping or []),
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
    from stereometer.history.pages.page import write_history_page
    from stereometer.jobs.folder import StudyFolder

    folder = StudyFolder.open(study, to_read=True)
    console.print(f"Wrote {write_history_page(folder, name=name, output=output)}")


@history.command()
def compare(name: CorpusArgument, study: StudyOption = Path()) -> None:
    """Set a corpus's results beside each figure of the published tables, as CSV.

    Example: stereometer history compare eng-all
    """
    from stereometer.history.corpora import compare_with_published
    from stereometer.jobs.folder import StudyFolder
    from stereometer.reports.exports import write_csv

    replication = compare_with_published(StudyFolder.open(study, to_read=True), name=name)
    write_csv(replication.figures, sys.stdout)
    console.print(replication.summary())


@history.command()
def remove(name: CorpusArgument, study: StudyOption = Path()) -> None:
    """Remove a corpus's results from the study.

    Example: stereometer history remove speeches
    """
    from stereometer.history.corpora import remove_corpus
    from stereometer.jobs.folder import StudyFolder

    remove_corpus(StudyFolder.open(study), name=name)
    console.print(f"Removed {name}. Refresh its page with: stereometer history report")


@contextmanager
def _steps() -> Iterator["Progress"]:
    """A bar for each step in turn, under a line that a log keeps too."""
    with ExitStack() as stack:
        bars = {}

        def progress(step: str, done: int, total: int | None) -> None:
            if step not in bars:
                stack.close()
                console.print(f"{step}…")
                bars[step] = stack.enter_context(progress_bar(""))
            bars[step](done, total)

        yield progress


def _describe(corpus: "StoredCorpus") -> None:
    console.print(f"{corpus.summary()} Next: stereometer history report")
    for warning in corpus.warnings():
        console.print(warning)
    if corpus.downloads:
        console.print(f"The download is in {corpus.downloads}, and can be deleted.")
    if not corpus.tally.clean:
        raise typer.Exit(EXIT_PARTIAL)
