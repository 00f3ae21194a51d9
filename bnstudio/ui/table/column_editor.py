"""The editor of the selected column, or of what several have in common."""

from collections.abc import Callable, Iterable
from typing import Any, get_args

from PySide6.QtWidgets import QFrame, QSizePolicy

from bnstudio.data.column import Column
from bnstudio.data.preview import Summary, summary
from bnstudio.document.column_edits import join_list, type_blanks, type_cuts
from bnstudio.model import recipe_edits
from bnstudio.model.recipe import Kind, Recipe, Role
from bnstudio.ui.session import Session
from bnstudio.ui.table.captions import cuts_text
from bnstudio.ui.table.fields import Choice, entry, reveal, show_text, titled
from bnstudio.ui.table.histogram import HistogramView
from bnstudio.ui.table.selection import ColumnSelection
from bnstudio.ui.table.values_editor import ValuesEditor
from bnstudio.ui.widgets import column, holding, label, row
from bnstudio.wording import amount, counted, quoted

_METHODS = {
    "automatic": "Automatic", "quantiles": "Quantiles", "equal width": "Equal width",
    "outcome": "Against the outcome", "given": "Own cut points",
}  # fmt: skip
_COUNTS = (*range(2, 11), 12, 15, 20)
_ABOUT_INTERVENTIONS = (
    "Each cell names the variable that was set, or gives its column number; 0 or empty for none."
)


def _shared(values: Iterable[object]) -> object:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _set_count(recipe: Recipe, name: str, count: int) -> Recipe:
    return recipe_edits.set_binning(recipe, name, recipe.column(name).binning.method, count)


class ColumnEditor(QFrame):
    def __init__(self, session: Session, selection: ColumnSelection) -> None:
        super().__init__()
        self._session, self._selection = session, selection

        def editing(step: str, edit: Callable[[Recipe, str, Any], Recipe]) -> Callable[[Any], None]:
            return lambda value: selection.edit(step, lambda recipe, name: edit(recipe, name, value))

        self._several, self.about = label(role="strong", wrap=True), label(role="status", wrap=True)
        self.name = entry("Name", editing("Rename column", recipe_edits.rename))
        self.role = Choice("Role", editing("Set role", recipe_edits.set_role))
        self.kind = Choice("Kind", editing("Set kind", recipe_edits.set_kind))
        self.values = ValuesEditor(selection)
        self.method = Choice("Binning", editing("Set binning", recipe_edits.set_binning))
        self.count = Choice("Bins", editing("Set binning", _set_count))
        self.histogram, self._hint = HistogramView(), label(role="status", wrap=True)
        self.cuts = entry("Cut points", editing("Set cut points", type_cuts), "Such as 40, 65")
        self.unit = entry("Unit", editing("Set unit", recipe_edits.set_unit))
        self.blanks = entry(
            "Values that mean missing", editing("Blank values", type_blanks), "Such as 0, -999"
        )
        self.positive = Choice("Positive state", editing("Set positive state", recipe_edits.set_positive))
        count, unit = titled(self.count), titled(self.unit)
        for narrow in (count, unit):
            narrow.setFixedWidth(84)
            narrow.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._binning, cuts_and_unit = holding(row(titled(self.method), count)), row(titled(self.cuts), unit)
        measured = column(self.histogram, self._hint, 2, cuts_and_unit, 2, titled(self.blanks), spacing=3)
        measured.setStretchFactor(self.histogram, 100)
        measured.addStretch(1)
        self._measured = holding(measured)
        layout = column(
            self._several, titled(self.name), row(titled(self.role), titled(self.kind)), self.about,
            self.values, self._binning, self._measured, titled(self.positive), spacing=8, margins=(14, 10),
        )  # fmt: skip
        layout.setStretchFactor(self._measured, 100)
        layout.addStretch(1)
        self.setObjectName("panel")
        self.setLayout(layout)
        self.histogram.cuts_changed.connect(editing("Set cut points", recipe_edits.set_cuts))

    def refresh(self) -> None:
        dataset, columns = self._selection.source.latest, self._selection.columns
        if dataset is None or not columns:
            return
        recipes, only = [each.recipe for each in columns], columns[0] if len(columns) == 1 else None
        roles = get_args(Role) if only else ("used", "left out")
        self.role.show_options(
            ((role.capitalize(), role) for role in roles), _shared(r.role for r in recipes)
        )
        self.kind.show_options(
            ((k.capitalize(), k) for k in get_args(Kind)), _shared(r.kind for r in recipes)
        )
        reveal(self.kind, all(recipe.role != "interventions" for recipe in recipes))
        reveal(self.name, only is not None)
        self._several.setVisible(only is None)
        self._several.setText(f"{counted(len(columns), 'column')} selected")
        self._show_binning(columns, dataset.recipe.outcome is not None)
        node = only if only and only.recipe.is_node else None
        self.values.setVisible(node is not None and not node.is_measurement)
        self._measured.setVisible(node is not None and node.is_measurement)
        reveal(self.positive, node is not None and (node.recipe.role == "outcome" or not node.is_measurement))
        self.about.setVisible(only is not None)
        self._session.jobs.drop("column")
        if only:
            show_text(self.name, only.name)
            self._tell(only, _ABOUT_INTERVENTIONS if only.recipe.role == "interventions" else "")
        if node:
            self._show_choices(node)
            self._session.jobs.run(
                "column", "", lambda _: summary(dataset, node), lambda found: self._show_summary(node, found),
                self._session.report, patience=0.05,
            )  # fmt: skip
            # Another column's values must not be edited while this one's are counted.
            if self.values.heading != node.recipe.heading:
                self.values.show_values("", (), ())
                self.histogram.show_histogram(None, ())

    def _tell(self, shown: Column, text: str) -> None:
        recipe = shown.recipe
        if recipe.role == "left out":
            why = f"Left out by the reader: {recipe.reason}." if recipe.reason else "Left out."
            text = f"{why} Set its role to Used to make it a node."
        origin = f"Headed {quoted(recipe.heading)} in the file. " if recipe.heading != recipe.name else ""
        self.about.setText(origin + text)

    def _show_binning(self, columns: list[Column], has_outcome: bool) -> None:
        self._binning.setVisible(all(each.is_measurement and each.recipe.is_node for each in columns))
        binnings = [each.recipe.binning for each in columns]
        method, count = _shared(b.method for b in binnings), _shared(b.count for b in binnings)
        has_outcome &= all(each.recipe.role != "outcome" for each in columns)
        offered = [name for name in _METHODS if name != "outcome" or has_outcome or method == name]
        self.method.show_options(((_METHODS[name], name) for name in offered), method)
        self.count.show_options(((str(n), n) for n in sorted({*_COUNTS, binnings[0].count})), count)
        reveal(
            self.count, not any(b.method == "given" or (b.follows_outcome and has_outcome) for b in binnings)
        )

    def _show_choices(self, node: Column) -> None:
        show_text(self.cuts, cuts_text(node.cuts))
        show_text(self.unit, node.recipe.unit)
        show_text(self.blanks, join_list(node.recipe.blanks))
        self.positive.show_options(
            [("None chosen", ""), *((s, s) for s in node.states)], node.recipe.positive
        )

    def _show_summary(self, node: Column, found: Summary) -> None:
        missing = (
            f"{amount(found.missing)} of {counted(len(node.cells), 'cell')}" if found.missing else "no cell"
        )
        fallback = " No cut tells the outcomes apart, so these are quantiles." if found.is_fallback else ""
        self._tell(node, f"{counted(len(node.states), 'state')}, {missing} missing.{fallback}")
        self.values.show_values(node.recipe.heading, found.values, node.states)
        self.histogram.show_histogram(found.histogram, node.cuts)
        self.histogram.setVisible(found.histogram is not None)
        outside = found.histogram.outside if found.histogram else 0
        self._hint.setText(
            "Drag a cut. Double-click to add or remove."
            + (f" {counted(outside, 'far value')} not drawn." if outside else "")
            if found.histogram
            else "This column holds no numbers. Set its kind to Categories, or leave it out."
        )
