import pytest

from xlfuncs import MLOAD_FIELD_BYTES, SizingError

WIDTHS = {
    1: ["BYTEINT", "DECIMAL(2)", "CHAR", "BYTE"],
    2: ["smallint", "DEC(3,1)", "NUMERIC(4)"],
    4: ["INTEGER", "Int not null", "DATE FORMAT 'YYYY-MM-DD'", "DECIMAL", "DECIMAL(9,9)"],
    8: ["BIGINT", "FLOAT", "REAL", "double  precision", "DECIMAL ( 10 , 2 )", "DECIMAL(18)", "TIME(0)"],
    10: ["(char (10))", "CHARACTER(010)", "BYTE(10)", "GRAPHIC(5)", "CHAR(5) CHARACTER SET GRAPHIC"],
    12: ["VARCHAR(10)", "CHAR VARYING(10)", "VARBYTE(10)", "VARGRAPHIC(5)", "TIME(3)"],
    15: ["TIME"],
    16: ["DECIMAL(19)", "DECIMAL(38,10)"],
    19: ["TIMESTAMP(0)"],
    26: ["TIMESTAMP"],
    32: ["TIMESTAMP(6) WITH TIME ZONE", "timestamp with time zone"],
    64_002: ["LONG VARCHAR"],
}


@pytest.mark.parametrize(("text", "width"), [(text, width) for width in WIDTHS for text in WIDTHS[width]])
def test_width(text, width):
    assert MLOAD_FIELD_BYTES(text) == width


@pytest.mark.parametrize(
    "text",
    [
        *("VARCHAR", "CHAR(0)", "CHAR(-1)", "CHAR($N)", "CHAR(10", "CHAR(64001)", "CHAR(1,2)", "INTEGER(4)"),
        *("DECIMAL(39)", "DECIMAL(2,3)", "TIME(7)", "CHARACTER LARGE OBJECT", "INT8", "DATE WITH TIME ZONE"),
    ],
)
def test_a_type_of_unknown_width_is_refused(text):
    with pytest.raises(SizingError, match="data_type must be"):
        MLOAD_FIELD_BYTES(text)
