"""Small scripts of each utility, with the parts that a test varies."""

FIELDS = ("a VARCHAR(10)", "b VARCHAR(20)")
SCHEMA = f"({', '.join(FIELDS)})"
USING_BYTES = 12 + 22
INSERT = "INSERT INTO db.t VALUES (:a, :b);"
UPDATE = "UPDATE db.t SET b = :b WHERE a = :a;"


def _task(begin, end, dml, fields, file):
    layout = "".join(f".FIELD {field.replace(' ', ' * ', 1)};\n" for field in fields)
    return (
        f"{begin};\n.LAYOUT l;\n{layout}.DML LABEL d;\n{dml}\n"
        f".IMPORT INFILE {file} FORMAT VARTEXT '|' LAYOUT l APPLY d;\n{end};\n"
    )


def multiload(dml=INSERT, fields=FIELDS, tables="db.t", file="in.txt"):
    return _task(f".BEGIN MLOAD TABLES {tables}", ".END MLOAD", dml, fields, file)


def tpump(dml=INSERT, options="SESSIONS 2"):
    return _task(f".BEGIN LOAD {options}", ".END LOAD", dml, FIELDS, "in.txt")


def fastload(define="a (VARCHAR(10)), b (VARCHAR(20))", record='SET RECORD VARTEXT "|";', dml=INSERT):
    return (
        f"{record}\nDEFINE {define}\nFILE = in.txt;\nBEGIN LOADING db.t ERRORFILES wk.e1, wk.e2;\n{dml}\n"
        "END LOADING;\n"
    )


def tpt(
    apply=f"('{INSERT}')",
    kind="UPDATE",
    schema=SCHEMA,
    reader="",
    writer="",
    before="",
    select="*",
):
    return f"""DEFINE JOB j (
  DEFINE SCHEMA s {schema};
  DEFINE OPERATOR r TYPE DATACONNECTOR PRODUCER SCHEMA s
  ATTRIBUTES (VARCHAR FileName = 'in.txt', VARCHAR AccountId, VARCHAR Format = 'Delimited' {reader});
  DEFINE OPERATOR w() DESCRIPTION 'TYPE LOAD; it''s (' TYPE {kind} SCHEMA *
  ATTRIBUTES (VARCHAR UserPassword = 'hunter2', VARCHAR TargetTable = 'db.t' {writer});
  {before}
  STEP s ( APPLY {apply} TO OPERATOR (w[2]) SELECT {select} FROM OPERATOR (r); );
);
"""


TEMPLATE_JOB = f"""DEFINE JOB j (
  DEFINE SCHEMA s {SCHEMA};
  APPLY $INSERT TO OPERATOR ($UPDATE) SELECT * FROM OPERATOR ($FILE_READER(s));
);
"""


def variables(table="db.t"):
    source = "SourceFileName = 'in.txt'\n,SourceFormat = 'Delimited'\n"
    return f"TargetUserPassword = 'hunter2'\n,TargetTable = '{table}'\n,{source}"
