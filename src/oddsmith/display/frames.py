"""A table's answers as a pandas DataFrame."""

from fractions import Fraction
from typing import Any

from oddsmith.answers import Param, Table, to_float
from oddsmith.display.data import columns_of
from oddsmith.errors import UsageError


def to_pandas(table: Table) -> Any:
    """A row for each answer, with the columns of the CSV format. `exact` keeps its `Fraction`s."""
    try:
        import pandas
    except ImportError:
        raise UsageError("to_pandas needs pandas", "Install it: pip install pandas.") from None
    columns = columns_of(
        [{**vars(row), "params": {k: _number(v) for k, v in row.params.items()}} for row in table.rows]
    )
    frame = pandas.DataFrame(columns)
    if "best" in columns:
        frame["best"] = [bool(row.best) for row in table.rows]  # so that frame[frame.best] works
    return frame


def _number(value: Param) -> Param | float:
    return to_float(value) if isinstance(value, Fraction) else value
