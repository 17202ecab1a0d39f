"""Words, tables, plots and pages, made from the numbers of `analysis`."""
