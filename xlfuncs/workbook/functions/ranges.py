"""The helpers that call a LAMBDA on ranges, by the same rules as the add-in.

MAP takes one element at a time, so MIN, MAX, AND and OR keep their meaning.
"""

from string import ascii_lowercase

from xlfuncs.workbook.functions.names import NamedLambda, helper, let, variables

# More than a function has arguments, so that a sum of marks still shows whether one is from a column.
_COLUMN_MARK = 100
_LETTERS = [letter for letter in ascii_lowercase if letter not in "cr"]  # Those two are references.

RANGE_HELPERS = [
    helper(
        "filled",
        ["cells"],
        let(
            f"@is_filled*IF(ROWS(@is_filled)>1,{_COLUMN_MARK},1)*(ROWS(@is_filled)*COLUMNS(@is_filled)>1)",
            is_filled='IFERROR(TRIM(@cells)<>"",TRUE)',
        ),
        f"Marks the cells of a range that are not blank: {_COLUMN_MARK} each, or 1 in a lone row.",
    ),
    helper(
        "in_use",
        ["marks"],
        f"IF(ROWS(@marks)>1,0*@marks+BYROW(@marks,LAMBDA(@line,MAX(@line)))>={_COLUMN_MARK},@marks>0)",
        "Which elements are in a row that is not wholly blank. A lone row is a list on its side.",
    ),
    helper(
        "spread",
        ["cells", "marks"],
        'IF(@marks>=0,IF(@cells="","",@cells))',
        "Repeats a cell, row or column to the shape of the result. A blank stays blank, and is not 0.",
    ),
]


def each(count: int) -> NamedLambda:
    """A LAMBDA cannot take any number of arguments, so there is one of these for each number."""
    ranges = _LETTERS[:count]
    cells = [f"{letter}_" for letter in ranges]
    # Joining values gives the first error among them.
    call = let(f"IF(ISERROR(@joined),@joined,@one({variables(cells)}))", joined=variables(cells, "&"))
    spread = ",".join(f"xlfuncs.spread(@{letter},@marks)" for letter in ranges)
    body = let(
        f"IF(ROWS(@marks)*COLUMNS(@marks)=1,@element(TRUE,{variables(ranges)}),"
        f"IF(ISERROR(SUM(@marks)),#VALUE!,MAP(xlfuncs.in_use(@marks),{spread},@element)))",
        marks="+".join(f"xlfuncs.filled(@{letter})" for letter in ranges),
        element=f'LAMBDA(@used,{variables(cells)},IF(@used,{call},""))',
    )
    return helper(f"each_of_{count}", ["one", *ranges], body, "Calls a function on each element of ranges.")
