from PySide6.QtCore import QPoint, Qt

from tests.ui.user import CONTROL, SHIFT


def test_the_grid_says_what_was_understood(clinic):
    cells = clinic.page.grid.cells
    headings = [cells.headerData(place, Qt.Orientation.Horizontal) for place in (0, 3)]
    assert headings == ["id\nLeft out\nidentifier", "thal\nCategories\n3, 6, 7"]
    assert cells.index(3, 3).data() == "? (missing)"
    assert clinic.page.summary.text() == "60 rows, 5 columns, 1 left out"
    clinic.user.click_button("Columns")
    clinic.user.click((clinic.page.columns.viewport(), QPoint(20, 10)))
    clinic.user.press("End", "Down", "Down", "Down")
    assert clinic.editor.name.text() == "thal"
    assert clinic.editor.about.text() == "3 states, 15 of 60 cells missing."


def test_values_are_merged_into_a_positive_outcome(clinic):
    user, values = clinic.user, clinic.editor.values
    user.click(clinic.page.finder)
    user.type("num\n")
    clinic.user.choose(clinic.editor.role, "Outcome")
    clinic.click_row(values.list, 1)
    clinic.click_row(values.list, 3, SHIFT)
    user.click_button("Merge")
    user.type("disease\n")
    assert [value.text for value in values.chosen] == ["1", "2", "3"]
    clinic.user.choose(clinic.editor.positive, "disease")
    assert (clinic.column("num").states, clinic.column("age").cuts) == (("0", "disease"), (60,))
    assert clinic.session.project.recipe.outcome.positive == "disease"
    assert clinic.page.grid.cells.index(31, 4).data() == "2 → disease"
    assert clinic.steps == ["Open table", "Set role", "Merge values", "Set positive state"]
    clinic.click_heading("pressure")
    assert clinic.editor.histogram.histogram.groups == ("0", "disease")
    assert "these are quantiles" in clinic.editor.about.text()
    user.press("Ctrl+Z", "Ctrl+Z")
    assert clinic.column("num").states == ("0", "1", "2", "3")
    clinic.source.set_outcome("thal")
    user.settle()
    assert clinic.editor.name.text() == "thal"
    clinic.source.set_outcome(None)
    user.settle()
    assert clinic.source.dataset.recipe.outcome is None


def test_codes_are_labelled_in_one_go_then_ordered_and_blanked(clinic):
    user, values = clinic.user, clinic.editor.values
    clinic.click_heading("thal")
    clinic.click_row(values.list, 0)
    user.type("normal\nfixed\n<b>\n")
    assert clinic.column("thal").states == ("normal", "fixed", "<b>")
    user.click(values.up)
    user.click(values.up)
    user.click(values.down)
    assert clinic.column("thal").states == ("normal", "<b>", "fixed")
    user.click_button("Label")
    user.press("Backspace", "Return")
    assert clinic.column("thal").states == ("normal", "7", "fixed")
    clinic.click_row(values.list, 1)
    user.press("Delete")
    assert clinic.column("thal").states == ("normal", "fixed")
    user.click_button("Restore")
    assert clinic.column("thal").missing_count == 15


def test_a_click_elsewhere_ends_the_typing_of_a_label(clinic):
    values = clinic.editor.values
    clinic.click_heading("num")
    clinic.click_row(values.list, 0)
    clinic.user.type("well")
    clinic.click_row(values.list, 2)
    assert clinic.column("num").states == ("well", "1", "2", "3")
    assert [value.text for value in values.chosen] == ["2"]


def test_cut_points_are_dragged_added_and_removed(clinic):
    user, view = clinic.user, clinic.editor.histogram

    def at(age):
        return view, QPoint(round(view.across.pixel(age)), 60)

    assert clinic.column("age").cuts == (50, 70)
    user.drag(at(50), at(41))
    assert (clinic.column("age").cuts, clinic.steps) == ((41, 70), ["Open table", "Set cut points"])
    assert clinic.editor.method.currentText() == "Own cut points"
    user.double_click(at(80))
    user.double_click(at(70))
    assert clinic.editor.cuts.text() == "41, 80"
    user.drag(at(41), at(55), drop=False)
    user.press("Escape")
    user.drop(at(55))
    user.press("Delete")
    assert clinic.column("age").cuts == (80,)


def test_a_measurement_is_edited_by_typing(clinic):
    editor = clinic.editor
    clinic.user.enter(editor.cuts, "65; 40,5")
    clinic.user.enter(editor.unit, "years")
    clinic.user.enter(editor.blanks, "30, 31")
    clinic.user.enter(editor.name, "Age")
    age = clinic.column("Age")
    assert (age.name, age.cuts, age.bins.unit, age.missing_count) == ("Age", (40.5, 65), "years", 2)
    clinic.user.choose(editor.method, "Equal width")
    clinic.user.choose(editor.count, "4")
    assert len(clinic.column("Age").cuts) == 3


def test_a_bad_edit_is_explained_and_changes_nothing(clinic):
    clinic.user.enter(clinic.editor.cuts, "forty")
    assert "“forty” is not a number" in clinic.user.messages
    clinic.user.enter(clinic.editor.name, "thal")
    assert "Two columns are called" in clinic.user.messages
    assert (clinic.editor.name.text(), clinic.steps) == ("age", ["Open table"])


def test_too_many_categories_are_refused(preview):
    preview.open("wide.csv", "x\n" + "\n".join(str(i * 1.5) for i in range(400)))
    preview.user.choose(preview.editor.kind, "Categories")
    assert "400 different values" in preview.user.messages
    assert preview.editor.kind.currentText() == "Measurement"
    assert preview.column("x").is_measurement


def test_several_columns_are_edited_at_once(clinic):
    def used():
        return [column.name for column in clinic.source.dataset.recipe.columns if column.is_node]

    clinic.click_heading("thal", CONTROL)
    assert clinic.editor.kind.currentIndex() == -1
    clinic.user.choose(clinic.editor.role, "Left out")
    assert used() == ["pressure", "num"]
    clinic.click_heading("pressure")
    clinic.user.press("Shift+Left", "Ctrl+Right", "Ctrl+Right", "Ctrl+Right", "Space", "Delete")
    assert used() == []
    clinic.user.press("Ctrl+A")
    clinic.user.choose(clinic.editor.role, "Used")
    assert len(used()) == 5


def test_a_suspected_code_is_blanked_with_one_click(clinic):
    assert clinic.page.notes.texts[0] == "In “pressure”, “0” may be a code for a missing value."
    clinic.user.click_button("Treat as missing")
    assert clinic.column("pressure").missing_count == 2
    assert clinic.page.notes.texts == ["Left out as an identifier: “id”."]


def test_tab_reaches_every_control_in_order(clinic):
    clinic.user.click_button("Rows")
    clinic.page.tabs["Rows"].setFocus()
    reached = []
    for _ in range(14):
        clinic.user.press("Tab")
        focused = clinic.page.focusWidget()
        reached.append(focused.accessibleName() or focused.text())
    assert reached == [
        "Columns", "Find a column", "Reading", "Rows of the table", "Notes on the table", "Treat as missing",
        "Name", "Role", "Kind", "Binning", "Bins", "Cut points", "Unit", "Values that mean missing",
    ]  # fmt: skip
