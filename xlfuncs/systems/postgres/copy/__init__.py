"""The rows of a COPY, in its CSV and text formats."""
