"""What a workbook calculates besides the forecast: reading its input sheets, checking them, and what it shows."""
