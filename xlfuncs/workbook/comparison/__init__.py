"""The workbook that compares two plans."""
