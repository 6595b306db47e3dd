from pathlib import Path
from typing import Annotated, Any

import typer

import stereometer
from stereometer.cli.app import StudyOption, app, console

correct = typer.Typer(
    help="Correct one statement, with a reason. To list the corrections: export corrections",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.add_typer(correct, name="correct")

Post = Annotated[str, typer.Argument(metavar="POST", help="A post_id from export statements.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why, for the log.")]
Stance = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="asserted, reported, denied, question or conditional."),
]
Aspect = Annotated[
    str | None, typer.Option(metavar="NAME", help="trait, appearance or circumstance.")
]
Grades = Annotated[
    list[str] | None, typer.Option(metavar="AXIS=N", help="A grade from -10 to 10. Repeatable.")
]
Sentence = Annotated[
    str | None,
    typer.Option(metavar="WORDS", help="If the post has several candidates: words of this one."),
]
Group = Annotated[str | None, typer.Option(metavar="NAME", help="Or its group.")]
Position = Annotated[
    int | None, typer.Option(metavar="N", help="Or its place among that group's, from 0.")
]
Source = Annotated[str | None, typer.Option(metavar="NAME", help="Or its source.")]


@correct.command("leave-out")
def leave_out(
    post: Post,
    reason: Reason,
    sentence: Sentence = None,
    group: Group = None,
    position: Position = None,
    source: Source = None,
    study: StudyOption = Path(),
) -> None:
    """Leave a statement out of the results.

    Example: stereometer correct leave-out t1_c0ffee --reason Sarcasm
    """
    _correct(**locals(), keep=False)


@correct.command("let-in")
def let_in(
    post: Post,
    reason: Reason,
    grade: Grades = None,
    stance: Stance = None,
    aspect: Aspect = None,
    sentence: Sentence = None,
    group: Group = None,
    position: Position = None,
    source: Source = None,
    study: StudyOption = Path(),
) -> None:
    """Let in a candidate that the filter dropped. It has no score, so grade it on each axis.

    Example: stereometer correct let-in t1_c0ffee --grade warmth=4 --grade competence=0 --reason OK
    """
    _correct(**locals(), keep=True)


@correct.command()
def change(
    post: Post,
    reason: Reason,
    grade: Grades = None,
    stance: Stance = None,
    aspect: Aspect = None,
    sentence: Sentence = None,
    group: Group = None,
    position: Position = None,
    source: Source = None,
    study: StudyOption = Path(),
) -> None:
    """Change a statement's grades, stance or aspect.

    Example: stereometer correct change t1_c0ffee --stance reported --reason "A quotation"
    """
    _correct(**locals())


@correct.command()
def undo(
    correction: Annotated[int, typer.Argument(metavar="NUMBER", help="The correction's number.")],
    study: StudyOption = Path(),
) -> None:
    """Take a correction back. It stays in the log.

    Example: stereometer correct undo 3
    """
    stereometer.Study(study).undo_correction(correction)
    console.print(f"Correction {correction} is undone. {_THEN}")


_THEN = "To update the pages: stereometer report --all"


def _correct(study: Path, post: str, grade: list[str] | None = None, **rest: Any) -> None:
    grades = {}
    for pair in grade or []:
        axis, _, given = pair.partition("=")
        try:
            grades[axis.strip()] = float(given)
        except ValueError:
            raise stereometer.UsageError(
                f"--grade {pair}: Write an axis, then = and a number from -10 to 10."
            ) from None
    number = stereometer.Study(study).correct(post, grades=grades, **rest)
    console.print(f"Saved as correction {number}. {_THEN}")
