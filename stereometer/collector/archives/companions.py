"""The files that a collector leaves beside its posts. They are not data, and not damage."""

import re
from collections.abc import Iterable

_X_POSTS = r"(?:community-)?tweets?(?:-part\d+)?\.js"
_MEDIA = "jpe?g|png|gif|webp|tgs|mp[34]|m4a|mov|webm|ogg|vcard|pdf|docx?"
# A file that marks an export's folder, and the companions' paths from that folder.
_EXPORTS = [
    # academictwitteR
    (r"data_\d*\.json", r"query|(users|errors)_\d*\.json"),
    # ConvoKit
    (
        r"utterances\.jsonl?",
        r"(speakers|users|conversations|corpus|index)\.json|info\..*\.jsonl|vectors\..*|.*-bin\.p",
    ),
    # X's archive of one account, and its data folder alone
    (rf"data/{_X_POSTS}", r"[^/]*\.html|assets/.*"),
    (_X_POSTS, rf"(?!{_X_POSTS}$)[^/]*\.js|README\.txt|\w+_media/.*"),
    # Until 2019, with the same posts in a table that names no author
    (
        r"data/js/tweets/\d+_\d+\.js",
        r"index\.html|README\.txt|tweets\.csv|(css|img|js|lib)/.*|data/js/\w+\.js",
    ),
    # Telegram, whose `files` are what people sent each other
    (r"result\.json", rf".+/.*\.(?i:{_MEDIA})|(chats/chat_\d+/)?files/.*"),
]
_MARKS = [(re.compile(f"(.*/|){mark}"), re.compile(beside)) for mark, beside in _EXPORTS]


def companions(paths: Iterable[str]) -> set[str]:
    """Those among these paths, which have forward slashes."""
    paths = list(paths)
    found = set()
    for mark, beside in _MARKS:
        folders = {match[1] for match in map(mark.fullmatch, paths) if match}
        for path in paths if folders else ():
            starts = [0, *(slash.end() for slash in re.finditer("/", path))]
            if any(path[:at] in folders and beside.fullmatch(path[at:]) for at in starts):
                found.add(path)
    return found
