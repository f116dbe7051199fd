"""The generated files that are committed. `python -m tests.committed` writes them again."""

from datetime import date
from functools import partial
from pathlib import Path

from tests.doc_tables import with_current_tables
from xlfuncs.joblist.whole_plan import read_plan
from xlfuncs.plan.sizing import size_plan
from xlfuncs.workbook.templates import TEMPLATES, write_template
from xlfuncs.workbook.writing import write_workbook

ROOT = Path(__file__).parent.parent
AS_OF = date(2027, 1, 1)


def _example(folder, path):
    write_workbook(size_plan(read_plan(folder)), path, force=True)


WORKBOOKS = {
    **{
        f"{folder}/{name}.xlsx": partial(write_template, name, as_of=AS_OF, force=True, udf=udf)
        for folder, udf in (("templates", False), ("templates/addin", True))
        for name in (("plan", "functions") if udf else TEMPLATES)
    },
    **{
        f"workbooks/{name}.xlsx": partial(_example, ROOT / "workbooks" / name)
        for name in ("year", "quarter", "scanned")
    },
}

if __name__ == "__main__":
    for name, write in WORKBOOKS.items():
        write(ROOT / name)
        print(name)
    for page in sorted(ROOT.glob("docs/*.md")):
        page.write_text(with_current_tables(page.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
