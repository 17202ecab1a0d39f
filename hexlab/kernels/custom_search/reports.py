"""Checking and collecting what a user's search has reported about its move."""

import math

import numpy as np

from hexlab.kernels.compilation import entry_point
from hexlab.kernels.custom_search.state import SEARCH
from hexlab.kernels.layout import EMPTY, Struct, struct_layout

REPORT = struct_layout(cell=np.int64, visits=np.float64, value=np.float64)  # NaN is not reported
#: In place of a number of reports: what is wrong with them.
BAD_LINE, BAD_VALUE, BAD_VISITS = -1, -2, -3


@entry_point(SEARCH, [np.int16], [REPORT])
def list_reports(search: Struct, line: Struct, reports: Struct) -> int:
    """Write the reports, and count them. After a fault, the first is the one at fault."""
    for step, cell in enumerate(line):
        for earlier in range(step):
            if line[earlier] == cell or search.cells[cell] != EMPTY:
                return BAD_LINE
    count = 0
    for cell in range(search.size * search.size):
        visits, value = search.visits[cell], search.values[cell]
        fault = BAD_VALUE if value < 0 or value > 1 else 0
        fault = BAD_VISITS if not fault and (visits < 0 or visits > 2**53) else fault
        report = reports[0 if fault else count]
        report.cell, report.visits, report.value = cell, visits, value
        if fault:
            return fault
        count += not (math.isnan(visits) and math.isnan(value))
    return count
