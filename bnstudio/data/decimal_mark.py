"""Works out a file's decimal mark, and says so where a number could be read two ways."""

from collections.abc import Sequence

from bnstudio.data.numerals import decimal_shown, is_ambiguous, number_of, written
from bnstudio.data.outline import Row
from bnstudio.model.recipe import Source
from bnstudio.wording import quoted

_ROWS, _COLUMNS = 300, 200


def decimal_mark_of(rows: Sequence[Row], width: int, source: Source, notes: list[str]) -> str:
    sample = [row for row in rows[:_ROWS] if len(row.cells) >= width]
    columns = [{row.cells[c] for row in sample} for c in range(min(width, _COLUMNS))]
    marks = list(map(decimal_shown, columns))
    shown = None if marks.count(".") == marks.count(",") else max(".,", key=marks.count)
    unproven = (texts for texts, mark in zip(columns, marks, strict=True) if not mark)
    unsure = {text for texts in unproven for text in texts if is_ambiguous(text)}
    has_commas = source.separator != "," and any("," in text for text in unsure)
    decimal = source.decimal or shown or ("," if has_commas else ".")
    if source.decimal:
        doubtful = unsure if shown not in (None, decimal) else set()
    elif not shown and (has_commas or source.separator == ";"):
        doubtful = unsure
    else:
        doubtful = {text for text in unsure if decimal not in text}
    for row in sample if doubtful else ():
        if text := next((cell for cell in row.cells if cell in doubtful), None):
            place = f"{'line' if source.sheet is None else 'row'} {row.line}"
            notes.append(
                f"{quoted(text.strip())} in {place} could have a decimal mark or a thousands "
                f"separator. It is read as {written(number_of(text, decimal))}; if that is wrong, choose "
                "the decimal mark."
            )
            break
    return decimal
