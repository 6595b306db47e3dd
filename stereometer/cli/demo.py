from pathlib import Path
from typing import Annotated

import typer

from stereometer.cli.app import app, console


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put it.")] = Path("demo"),
) -> None:
    """Do the whole job on half a year of generated posts. It needs no account or key.

    Example: stereometer demo
    """
    from stereometer.jobs.demo import demo_study
    from stereometer.study import Study

    console.print("Generating half a year of posts, then filtering and scoring them...")
    study = Study(demo_study(folder).path)
    state = study.status()
    console.print(
        f"{state['posts']:,} generated posts name a group, and {state['statements']:,} statements "
        "count. Writing the reports..."
    )
    study.report(all=True)
    for summary in study.table("alerts")["summary"]:
        console.print(f"Alert: {summary}")
    console.print("Open this page in a browser:")
    typer.echo(study.path / "reports" / "index.html")
