"""HP Neoview."""
