"""How small the server's pglz makes a value."""

import zlib

_WINDOW = 4094
_LONGEST_MATCH = 273
_GOOD_MATCH = 128
_SHORTEST_INPUT = 32
_FIRST_MATCH_BY = 1024

_FREE_BYTES = 500_000
_SHARE = 0.02
_LONGEST_SAMPLE = 50_000


def pglz_length(content: bytes) -> int:
    """Its output, or the input's own length where it gives up for want of an early match."""
    position = output = items = 0
    end = len(content)
    while position < end:
        oldest = position - _WINDOW if position > _WINDOW else 0
        matched = 0
        reach = 4
        limit = min(_LONGEST_MATCH, end - position)
        start = position - 1
        # Each search is for an earlier match that is a byte longer than the best so far.
        while reach <= limit and matched < _GOOD_MATCH and position:
            start = content.rfind(content[position : position + reach], oldest, start + reach)
            if start < 0:
                break
            while reach < limit and content[start + reach] == content[position + reach]:
                reach += 1
            matched, reach = reach, reach + 1
        items += 1
        output += 3 if matched > 17 else 2 if matched else 1
        position += matched or 1
        if items == position and output + items // 8 >= _FIRST_MATCH_BY:
            return end
    return output + (items + 7) // 8


class Compressor:
    """For one column. pglz is slow in Python, so most values get zlib's length, corrected by a sample."""

    def __init__(self) -> None:
        self._seen = self._sampled = self._pglz = self._zlib = 0

    def compressed(self, content: bytes) -> int | None:
        """None if the server keeps the value as it is, as it does unless that saves a quarter."""
        if len(content) < _SHORTEST_INPUT:
            return None
        self._seen += len(content)
        length = 0
        if self._sampled < _FREE_BYTES + _SHARE * self._seen:
            sample = content[:_LONGEST_SAMPLE]
            exact = pglz_length(sample)
            self._sampled += len(sample)
            if exact < len(sample):
                self._pglz += exact
                self._zlib += _zlib_length(sample)
            if len(sample) == len(content) or exact == len(sample):
                length = exact * len(content) // len(sample)
        length = length or round(_zlib_length(content) * (self._pglz / self._zlib if self._zlib else 4))
        return length if length < len(content) * 75 // 100 else None


def _zlib_length(content: bytes) -> int:
    # With pglz's window and no Huffman tables, it is pglz's nearest relative.
    deflater = zlib.compressobj(6, zlib.DEFLATED, -12, 6, zlib.Z_FIXED)
    return len(deflater.compress(content)) + len(deflater.flush())
