import threading

import openpyxl

import bnstudio as bn
from bnstudio.data import restoring
from bnstudio.document.document import Document
from tests.ui.table.conftest import patients


def test_an_empty_page_offers_to_open_a_table(preview, answers):
    answers.append([preview.file("clinic.csv", patients())])
    preview.user.click_button("Open a table")
    assert preview.source.dataset.rows == 60
    preview.user.press("Ctrl+Z")
    assert preview.source.dataset is None
    assert preview.page.absence.isVisible()
    preview.user.press("Ctrl+Shift+Z")
    assert preview.page.grid.isVisible()


def test_each_reading_choice_takes_effect(preview):
    form = preview.open("odd.csv", "dose;città\n1,5;x\n2,5;void\n3,5;x\n", "cp1252").reading
    preview.user.click_button("Reading")
    assert form.separator.currentText() == "Semicolon (automatic)"
    preview.user.choose(form.encoding, "Cyrillic")
    assert preview.source.dataset.names == ["dose", "cittа"]
    preview.user.enter(form.missing, "void, ?")
    assert preview.source.dataset.columns[1].missing_count == 1
    preview.user.choose(form.decimal, "Point")
    assert preview.source.dataset.readings[0].source.decimal == "."
    preview.user.choose(form.header, "None")
    assert preview.source.dataset.rows == 4
    preview.user.choose(form.separator, "Tab")
    assert len(preview.source.dataset.columns) == 1


def test_a_refused_file_shows_its_line_and_can_be_read_another_way(preview):
    preview.open("ragged.csv", "a,b\n" + "1,2\n" * 70 + "1,2,3\n" + "1,2\n" * 30)
    absence = preview.page.absence
    assert preview.source.dataset is None
    assert absence.cause.text().startswith("Line 72: ")
    assert "> 72  1,2,3" in absence.lines.toPlainText()
    preview.user.choose(preview.reading.separator, "Tab")
    assert preview.source.dataset.rows == 101
    preview.user.press("Ctrl+Z")
    assert preview.source.error.line == 72


def test_files_are_appended_named_and_removed(clinic, answers):
    form = clinic.reading
    answers.append([clinic.file("north.csv", patients(range(60, 70)))])
    clinic.user.click_button("Reading")
    clinic.user.click(form.append)
    clinic.user.choose(form.file, "north.csv")
    clinic.user.enter(form.study, "Leeds")
    assert (clinic.source.dataset.rows, set(clinic.column("Study").states)) == (70, {"clinic", "Leeds"})
    clinic.user.click(form.remove)
    assert clinic.source.dataset.rows == 60


def test_a_recipe_is_replayed_and_a_changed_file_read_again(clinic, answers):
    clinic.user.enter(clinic.editor.cuts, "44")
    clinic.user.click_button("Reading")
    answers += [[clinic.file("other.csv", "x,y\n1,2\n")], [clinic.file("later.csv", patients(range(20)))]]
    clinic.user.click(clinic.reading.replay)
    assert "none of the recipe's columns" in clinic.user.messages
    assert clinic.source.dataset.rows == 60
    clinic.user.click(clinic.reading.replay)
    assert (clinic.source.dataset.rows, clinic.column("age").cuts) == (20, (44,))
    clinic.file("later.csv", patients(range(25)))
    clinic.user.click(clinic.reading.reload)
    assert clinic.source.dataset.rows == 25


def test_a_project_finds_its_table_again(clinic, answers):
    clinic.user.enter(clinic.editor.cuts, "44")
    bn.save(clinic.session.project, clinic.folder / "study.bnstudio")

    def reopen():
        clinic.session.open(Document.open(clinic.folder / "study.bnstudio"))
        clinic.user.click(clinic.user.bench.top.tabs["Learn"])

    reopen()
    assert clinic.column("age").cuts == (44,)
    assert not clinic.session.document.is_modified
    answers.append([(clinic.folder / "clinic.csv").rename(clinic.folder / "moved.csv")])
    reopen()
    assert clinic.page.absence.title.text() == "clinic.csv is not where it was"
    clinic.user.click_button("Find the file")
    assert clinic.column("age").cuts == (44,)


def test_slow_edits_add_up_and_can_be_cancelled(clinic, monkeypatch):
    gate, edited, source = threading.Event(), restoring.edited, clinic.source
    monkeypatch.setattr(restoring, "edited", lambda *arguments: gate.wait(10) and edited(*arguments))
    source.set_outcome("thal")
    assert (source.is_busy, source.dataset) == (True, None)
    clinic.session.jobs.cancel_shown()
    assert source.dataset.recipe.outcome is None
    source.set_outcome("num")
    clinic.editor.histogram.cuts_changed.emit([44])
    gate.set()
    clinic.user.settle()
    assert (source.dataset.recipe.outcome.name, clinic.column("age").cuts) == ("num", (44,))


def test_a_table_that_is_being_opened_wins_over_the_remembered_one(clinic, monkeypatch):
    gate, edited, source = threading.Event(), restoring.edited, clinic.source
    monkeypatch.setattr(restoring, "edited", lambda *arguments: gate.wait(10) and edited(*arguments))
    project = clinic.session.project
    for name, rows in (("short.csv", 20), ("absent.csv", 60)):
        gate.clear()
        clinic.file("short.csv", patients(range(20)))
        clinic.session.open(Document(project))
        source.open([clinic.folder / name])
        source.activate()
        gate.set()
        clinic.user.settle()
        assert source.dataset.rows == rows


def test_another_sheet_is_chosen(preview):
    book = openpyxl.Workbook()
    for name, rows in (("First", 30), ("Second", 25)):
        sheet = book.create_sheet(name)
        for cells in [[name, "ward"], *([("yes", "no")[row % 2], "east"] for row in range(rows))]:
            sheet.append(cells)
    book.save(preview.folder / "book.xlsx")
    preview.source.open([preview.folder / "book.xlsx"])
    preview.user.settle()
    assert preview.source.dataset.names == ["First", "ward"]
    preview.user.click(preview.page.reading_switch)
    preview.user.choose(preview.reading.sheet, "Second")
    assert (preview.source.dataset.names, preview.source.dataset.rows) == (["Second", "ward"], 25)
