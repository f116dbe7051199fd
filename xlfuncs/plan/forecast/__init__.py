"""The forecast, as tables of expression columns. Python evaluates them, and a workbook spells them."""
