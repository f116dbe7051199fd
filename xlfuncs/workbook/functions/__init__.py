"""The functions as named LAMBDAs, and putting those into a workbook."""
