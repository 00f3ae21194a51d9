"""Recognises a row of totals at the foot of a table."""

import math
import re
from collections.abc import Sequence

import numpy as np

from bnstudio.data.cells import Cells
from bnstudio.data.numerals import number_of
from bnstudio.data.spelling import folded

_TOTAL = re.compile(r"(grand|overall)?(totals?|totale|totaal|sum|summe|gesamt|insgesamt):?")


def ends_in_total(columns: Sequence[Cells]) -> bool:
    for cells in columns[:5]:
        if text := cells.text(-1).strip():
            return bool(_TOTAL.fullmatch(folded(text))) and cells.counts[cells.codes[-1]] == 1 < len(cells)
    return False


def adds_up(columns: Sequence[Cells]) -> bool:
    """Whether most numbers of the last row are the sums of their columns."""
    sums = []
    for cells in columns[:50]:
        if not math.isnan(last := number_of(cells.text(-1), ".")):
            numbers = cells.text_numbers[cells.codes]
            if cells.numbers is not None:
                numbers = np.where(cells.codes, numbers, cells.numbers)
            sums.append(math.isclose(np.nansum(numbers[:-1]), last, rel_tol=1e-3))
    return sum(sums) > len(sums) / 2
