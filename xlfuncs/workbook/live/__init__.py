"""What a workbook calculates besides the forecast: its inputs as typed, their checks, and what it shows."""
