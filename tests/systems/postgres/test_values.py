from random import Random

import pytest

from xlfuncs.systems.postgres.ddl.clauses import read_column
from xlfuncs.systems.postgres.ddl.statements import tokens_of
from xlfuncs.systems.postgres.storage.compression import Compressor, pglz_length

# Without the length header. test_servers.py holds these to real servers.
STORED_BYTES = [
    ("text", "Zoë", 4),
    ("char(5)", "Zoë", 6),
    ("bytea", r"\x00ff10", 3),
    ("bytea", r"a\000\\b", 4),
    ("numeric", "0.000", 2),
    ("numeric", "NaN", 2),
    ("numeric", "10000", 4),
    ("numeric", "-12345.678", 8),
    ("numeric", ".00001", 4),
    ("numeric", "1e300", 6),
    ("numeric(8,2)", "9999.999", 4),
    ("numeric(5,-2)", "10049", 4),
    ("jsonb", '"a"', 9),
    ("jsonb", '{"bb": [1, true, null], "a": "é"}', 52),
    ("int[]", "{}", 12),
    ("int[]", "{{1,2},{3,4}}", 44),
    ("bigint[]", "{1,NULL}", 36),
    ("text[]", '{abcde,"a,\\"b",NULL,"NULL",""}', 60),
    ("numeric[]", "{1.5,2}", 40),
    ("uuid[]", "{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}", 36),
    ("tsvector", "'cat':1,3 'it''s'", 26),
    ("varbit", "101010101", 6),
    ("inet", "10.0.0.1", 6),
    ("inet", "::1", 18),
]


@pytest.mark.parametrize(("declared", "text", "size"), STORED_BYTES)
def test_stored_bytes(declared, text, size):
    assert len(read_column("a", tokens_of(declared), {}).type.encode(text)) == size


def test_pglz_codes_a_run_as_matches_of_273_bytes():
    # One literal, ten tags of 3 bytes, and a control byte for each 8 of the 11 items.
    assert pglz_length(b"a" * 2731) == 1 + 30 + 2


def test_pglz_gives_up_without_an_early_match_or_a_quarter_saved():
    noise = Random(0).randbytes(3000)
    assert Compressor().compressed(noise + bytes(20_000)) is None
    assert Compressor().compressed(bytes(500) + noise) is None
    assert Compressor().compressed(bytes(2000) + noise) < 3500


def test_a_value_longer_than_the_sample_is_estimated_closely():
    rng = Random(0)
    words = [rng.randbytes(rng.randrange(2, 6)).hex().encode() for _ in range(60)]
    text = b" ".join(rng.choices(words, k=12_000))
    assert Compressor().compressed(text) == pytest.approx(pglz_length(text), rel=0.02)
