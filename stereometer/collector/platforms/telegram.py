"""What Telegram Desktop exports as JSON: one chat, or a whole account."""

from functools import partial
from typing import Any

from stereometer.collector.platforms.fields import (
    Json,
    at,
    first_text,
    label,
    listed,
    required_id,
    setting,
)
from stereometer.collector.platforms.format import Format, Found, Part
from stereometer.collector.platforms.markup import quoted
from stereometer.collector.platforms.times import moment
from stereometer.records import Post

SOURCE = "telegram"

_GROUPS = ("_group", "_supergroup", "_channel")
_PRIVATE = ("personal_chat", "bot_chat", "saved_messages", "replies", "verification_codes")


def joined(text: Any) -> Any:
    """A text with any link or emphasis is a list of its pieces."""
    if not isinstance(text, list):
        return text
    pieces = []
    for piece in text:
        words = first_text(piece, at(piece, "text"))
        pieces.append(f"\n{quoted(words)}\n" if at(piece, "type") == "blockquote" else words)
    return "".join(pieces).strip()


def _message(chat: Json, message: Json) -> Post | None:
    if at(message, "type") != "message":
        return None
    # Each chat numbers its own messages.
    chat_id = label(chat.get("id")) or required_id(chat.get("name"))
    edited = message.get("edited_unixtime")
    return Post(
        source=SOURCE,
        id=f"{chat_id}/{required_id(message.get('id'))}",
        # `date` is by the clock of the computer that made the export.
        created_at=moment(message.get("date_unixtime") or message.get("date")),
        text=first_text(joined(message.get("text")), ""),
        author=label(message.get("from_id")) or label(message.get("from")),
        # It is null when the first sender has since gone.
        repost="forwarded_from" in message,
        edited_at=moment(edited) if edited and edited != "0" else None,
        # A chat of two is named after the other person.
        attributes=setting("private chats" if chat["type"] in _PRIVATE else chat.get("name")),
    )


def _is_chat(item: Any) -> bool:
    kind = str(at(item, "type"))
    return (kind.endswith(_GROUPS) or kind in _PRIVATE) and isinstance(item.get("messages"), list)


def _chat(chat: Json) -> list[Found]:
    read = partial(_message, chat)
    return [Part(message, read) for message in chat["messages"]]


def _chats(account: Json) -> list[Found]:
    lists = (listed(at(account, key, "list")) for key in ("chats", "left_chats"))
    return [chat for chats in lists for chat in chats if _is_chat(chat)]


FORMATS = [
    Format("telegram", _chat, ["type messages"], only_if=_is_chat),
    Format("telegram", _chats, ["chats", "left_chats"], only_if=_chats),
]
