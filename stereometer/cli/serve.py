import gc
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from stereometer.cli.app import StudyOption, app, console


@app.command()
def serve(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port. 0 takes any free one.")
    ] = 8765,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    study: StudyOption = Path(),
) -> None:
    """Open the app: explore a study, and read the posts behind any number.

    It prints its address, which holds a token for this run. Only this machine can reach it.

    Example: stereometer serve --study demo
    """
    from stereometer.web.server import Server

    server = Server(study, port)
    typer.echo(server.address)
    console.print("Stereometer is running at that address. Press Ctrl-C to stop it.")
    if not no_browser:
        # Some browsers do not return until they are closed.
        Thread(target=webbrowser.open, args=[server.address_for_once()], daemon=True).start()
    # Or the collector would go through every imported library, in the middle of many a page.
    gc.freeze()
    server.run()
