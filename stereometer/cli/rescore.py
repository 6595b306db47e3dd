from pathlib import Path

import stereometer
from stereometer.cli.app import StudyOption, app, console
from stereometer.cli.progress import progress_bar


@app.command()
def rescore(study: StudyOption = Path()) -> None:
    """Move the study to the parser, terms and scorer now in study.toml. It can be resumed.

    Example: stereometer rescore --study s
    """
    with progress_bar() as progress:
        posts = stereometer.Study(study).rescore(progress=progress)
    if posts:
        console.print(f"Posts rescored: {posts:,}")
    else:
        console.print("The study already uses the instrument in study.toml.")
