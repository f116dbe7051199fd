"""Fabasoft COLD."""
