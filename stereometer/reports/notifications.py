"""Messages through Apprise. A target's URL holds secrets, so it is never shown or stored."""

import hmac
import logging
import os
from dataclasses import dataclass, field

import pandas as pd

from stereometer.errors import StereometerError

VARIABLE = "STEREOMETER_NOTIFY"

_TITLES = {
    "shift": "shift",
    "spike": "spike",
    "thread": "burst from one thread",
    "mix": "new mix of communities",
    "season": "yearly event",
    "campaign": "copy campaign",
    "source": "source in trouble",
}
_FOOTNOTE = "This describes posts on {source}, not the group and not public opinion."


@dataclass(frozen=True, slots=True)
class Message:
    title: str
    body: str
    # A page to attach: its file's name, and its HTML.
    page: tuple[str, str] | None = None


@dataclass(frozen=True, slots=True)
class Target:
    # Its place in the variable and its service, such as "target 2 (Slack)".
    name: str
    url: str = field(repr=False)
    takes_files: bool = False

    def id(self, key: bytes) -> str:
        return hmac.digest(key, self.url.encode(errors="replace"), "sha256")[:16].hex()

    def send(self, message: Message) -> bool:
        import apprise
        from apprise.attachment.memory import AttachMemory

        attach = None
        if message.page:
            name, content = message.page[0], message.page[1].encode(errors="replace")
            attach = AttachMemory(content, name, "text/html")  # type: ignore[no-untyped-call]
        # Declared as text, so that Apprise escapes it for a service that takes HTML or Markdown.
        text = apprise.NotifyFormat.TEXT
        service = apprise.Apprise(self.url)
        return bool(service.notify(message.body, message.title, body_format=text, attach=attach))


def targets() -> list[Target]:
    """The Apprise URLs in the environment, separated by white space."""
    urls = dict.fromkeys(url.strip(",") for url in os.environ.get(VARIABLE, "").split())
    return [_target(url, place) for place, url in enumerate(filter(None, urls), 1)]


def event_message(alerts: pd.DataFrame, *, study: str) -> Message:
    """One message for the alerts of one event."""
    first = alerts.iloc[0]
    subject = ", ".join(filter(None, [first["group"].replace("_", " "), first["source"]]))
    paragraphs = (alerts["summary"] + "\n" + alerts["explanation"]).tolist()
    if first["kind"] != "source":
        paragraphs.append(_FOOTNOTE.format(source=first["source"]))
    return _message(
        study, f"{_TITLES[first['kind']]} ({subject}, {first['period']})", "\n\n".join(paragraphs)
    )


def trial_message(*, study: str) -> Message:
    return _message(study, "test message", "This is a test. Alerts will arrive the same way.")


def _message(study: str, subject: str, body: str) -> Message:
    # A title becomes a mail header, which a line break in a group's name must not end.
    return Message(" ".join(f"Stereometer, {study}: {subject}".split()), body)


def _target(url: str, place: int) -> Target:
    import apprise

    # Its own log lines quote parts of URLs and servers' replies.
    logging.getLogger("apprise").disabled = True
    services = apprise.Apprise(url)
    if len(services) != 1:
        raise StereometerError(
            f"URL {place} in {VARIABLE} is not one that Apprise can send to. Write each like "
            "mailtos://user:password@example.org or jsons://example.org/hook, with spaces between "
            "them and any space inside one as %20."
        )
    service = services[0]
    return Target(f"target {place} ({service.service_name})", url, service.attachment_support)
