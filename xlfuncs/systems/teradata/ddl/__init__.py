"""Teradata's table definitions."""
