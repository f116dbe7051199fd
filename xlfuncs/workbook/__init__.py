"""Writes workbooks: `live` is what a plan's workbook calculates, and `sheets` lays it out."""
