"""What a study still needs done to it, and what stands in the way."""

from contextlib import suppress
from pathlib import PurePosixPath

from stereometer import StereometerError
from stereometer.results import Edit
from stereometer.web import current
from stereometer.web.setup.drafts import Draft
from stereometer.workspace import Job, Workspace


def workspace() -> Workspace:
    return Workspace(current.folder())


def measurings() -> list[Job]:
    """The latest first."""
    return [job for job in workspace().jobs() if job.kind == "measure"]


def readings() -> dict[str, Draft]:
    """How each file was last read, by its path. An upload's is remembered after it is deleted."""
    archives = [each for job in reversed(measurings()) for each in job.arguments["archives"]]
    return {each["file"]: Draft.of_job(each) for each in archives}


def within_reach() -> dict[str, Draft]:
    """Those of them that can be read again."""
    found = {}
    for file, draft in readings().items():
        with suppress(StereometerError):
            found[workspace().file(file).path] = draft
    return found


def name_of(file: str) -> str:
    return PurePosixPath(file).name


def out_of_reach(edit: Edit) -> list[str]:
    """The archives that it needs replayed, and that the user has to choose again."""
    return sorted(edit.replay.keys() - set(map(name_of, within_reach())))


def catch_up(edit: Edit) -> Job | None:
    """Start as much of what it needs as can be done unasked."""
    archives = {
        file: draft.reading()
        for file, draft in within_reach().items()
        if name_of(file) in edit.replay
    }
    if not (archives or edit.posts):
        return None
    return workspace().start_measuring(archives, rescore=bool(edit.posts))


def obstacle() -> str | None:
    """Work that is under way goes by the settings that it started with."""
    if any(job.active for job in measurings()):
        return (
            "Posts are being measured. Let that finish, or cancel it under “Files”, and then save."
        )
    if workspace().live()["monitor"]:
        return (
            "The monitor is running. Stop it first, as “Live sources” explains. When you start it "
            "again, it goes on where it stopped."
        )
    return None


def unfinished() -> Job | None:
    """A job that leaves the figures incomplete, for every page to say so."""
    if not (jobs := [job for job in measurings() if job.state != "done"]):
        return None
    with suppress(StereometerError):
        if jobs[0].active:
            return jobs[0]
        # It may have been finished since, by another job or by a command.
        needed = current.study().edit(save=False)
        for job in jobs:
            names = {name_of(each["file"]) for each in job.arguments["archives"]}
            if names & needed.replay.keys() or (job.arguments["rescore"] and needed.posts):
                return job
    return None
