"""Cells for CSV files that people open in a spreadsheet."""

_FORMULA_STARTS = ("=", "+", "-", "@")


def cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    if isinstance(value, str) and (value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))):
        return f"'{value}"
    return value
