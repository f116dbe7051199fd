"""One folder for each vendor. None imports another."""
