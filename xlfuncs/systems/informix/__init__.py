"""Informix XPS."""
