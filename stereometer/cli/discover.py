import sys
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import StudyOption, app, study_if_any
from stereometer.cli.archives import DateOrderOption, MapOption, incomplete, parse_mapping
from stereometer.cli.progress import progress_bar


@app.command()
def discover(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Archives, folders of them, or - for stdin."),
    ],
    study: StudyOption = Path(),
    sample: Annotated[
        int, typer.Option(metavar="N", help="About how many mentions to read closely.")
    ] = 3_500,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed draws another sample.")] = 0,
    mapping: MapOption = None,
    date_order: DateOrderOption = None,
) -> None:
    """Rank the kinds of people that archives generalise about, as CSV. It needs no study.

    Where there is a study, it also suggests the group that each term belongs with.

    Example: stereometer discover RC_2013-05.zst > terms.csv
    """
    with progress_bar() as progress:
        found = stereometer.discover(
            files,
            study=study_if_any(study),
            sample=sample,
            seed=seed,
            mapping=parse_mapping(mapping),
            date_order=date_order,
            progress=progress,
        )
    stereometer.write_csv(found, sys.stdout)
    if not found.attrs["clean"]:
        raise incomplete(read_some=bool(found.attrs["posts"]))
