"""The sizes past which input is refused, so that memory stays bounded."""

# A page of 500 posts with every expansion, the longest record that collectors write, is 5 MiB.
RECORD_BYTES = 16 * 2**20
TOO_LONG = f"it is longer than the limit of {RECORD_BYTES // 2**20} MiB; write one post a line"

# The JSON decoders keep to this themselves.
TOO_DEEP = "it is nested deeper than the limit of about 1,000 levels"

# A stream grab is a tar of bz2 files, and people then zip a few of those.
PACKING_DEPTH = 6
