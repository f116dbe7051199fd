"""The scripts of Teradata's load utilities."""
