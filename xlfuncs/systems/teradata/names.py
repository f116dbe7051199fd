"""Teradata's names, which ignore case, in quotes too."""

import re

from xlfuncs.files.sql_names import VARIABLE

TABLE_NAME = r'(?P<name>(?:"[^"]*+"|[$%]\(\w++\)|\s*+\.\s*+|[^\s,(";])++)'
_DATABASE = re.compile(r'[\w#$]++|"[^"{}]++"')


def tidy_name(name: str) -> str:
    return ".".join(part.strip() for part in name.split("."))


def name_parts(name: str) -> tuple[str, ...]:
    """A database held in a variable may be any database, and is left out."""
    *database, table = name.replace('"', "").upper().split(".")
    return (table,) if VARIABLE.search(".".join(database)) else (*database, table)


def database_of(name: str) -> str:
    """Empty where the name gives none, or holds it in a variable or a template's placeholder."""
    database = name.rpartition(".")[0]
    return database.strip('"') if _DATABASE.fullmatch(database) and not VARIABLE.search(database) else ""


def table_key(name: str) -> str:
    """The one spelling of a table. It keeps apart the databases that are held in different variables."""
    return re.sub('["{}]', "", name).upper()


def column_key(name: str) -> str:
    """The one spelling of a column or a field."""
    return re.sub(r"[\s(),#]", "_", name.strip().strip('"').upper())
