from pathlib import Path

from stereometer.cli.app import StudyOption, app, console
from stereometer.cli.progress import progress_bar


@app.command()
def rescore(study: StudyOption = Path()) -> None:
    """Move the study to the parser, terms and scorer now in study.toml. It can be resumed.

    Example: stereometer rescore --study s
    """
    from stereometer.jobs.folder import StudyFolder
    from stereometer.jobs.ingest import rescoring

    with progress_bar("Rescoring") as progress:
        result = rescoring.rescore(StudyFolder.open(study), progress=progress)
    if result.posts:
        console.print(f"Posts rescored: {result.posts:,}")
    else:
        console.print("The study already uses the instrument in study.toml.")
    for warning in result.warnings():
        console.print(warning)
