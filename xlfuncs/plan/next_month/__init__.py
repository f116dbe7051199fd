"""Moves a plan on to a later day, and says what changed between two plans."""
