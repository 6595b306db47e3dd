import shlex
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import app, console
from stereometer.cli.progress import progress_bar


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put it.")] = Path("demo"),
) -> None:
    """Do the whole job on half a year of generated posts. It needs no account or key.

    Example: stereometer demo
    """
    console.print("Generating half a year of posts, then filtering and scoring them...")
    with progress_bar() as progress:
        study = stereometer.Study.demo(folder, progress=progress)
        state = study.status()
        console.print(
            f"{state['posts']:,} generated posts name a group, and {state['statements']:,} "
            "statements count. Writing the reports..."
        )
        study.report(all=True, progress=progress)
    for summary in study.table("alerts")["summary"]:
        console.print(f"Alert: {summary}")
    console.print(f"Explore it in the app: stereometer serve --study {shlex.quote(str(folder))}")
    console.print("Or open its reports in a browser:")
    typer.echo(study.path / "reports" / "index.html")
