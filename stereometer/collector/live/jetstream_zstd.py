"""Bluesky: version 2's compression, which is zstd with a dictionary that the server gives out."""

from contextlib import suppress
from urllib.parse import urlsplit

import requests
import zstandard

from stereometer.collector.live.source import TIMEOUT_SECONDS

# Far above what the protocol lets a record be.
MAX_FRAME_BYTES = 2**23

_ROUTE = "/xrpc/network.bsky.jetstream.getZstdDictionary"


class Dictionary:
    def __init__(self, content: bytes) -> None:
        """Raises ZstdError unless `content` is a dictionary."""
        parsed = zstandard.ZstdCompressionDict(content, dict_type=zstandard.DICT_TYPE_FULLDICT)
        self._decompressor = zstandard.ZstdDecompressor(dict_data=parsed)
        self.id = parsed.dict_id()

    def unpack(self, frame: bytes) -> bytes:
        """A frame that is not compressed stays as it is. Raises ZstdError."""
        if not frame.startswith(zstandard.FRAME_HEADER):
            return frame
        if zstandard.frame_content_size(frame) > MAX_FRAME_BYTES:
            raise zstandard.ZstdError("The frame is too large.")
        return self._decompressor.decompress(frame, max_output_size=MAX_FRAME_BYTES)


def current_dictionary(url: str) -> Dictionary | None:
    """None if the server of this stream offers none."""
    parts = urlsplit(url)
    address = f"{parts.scheme.replace('ws', 'http')}://{parts.netloc}"
    address += parts.path.partition("/xrpc/")[0] + _ROUTE
    with suppress(requests.RequestException, zstandard.ZstdError):
        response = requests.get(address, timeout=TIMEOUT_SECONDS)
        if response.ok and (dictionary := Dictionary(response.content)).id:
            return dictionary
    return None
