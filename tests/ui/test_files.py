import json
import time
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage

import bnstudio as bn
from bnstudio.document import recovery
from bnstudio.formats import files
from bnstudio.ui.dialogs.prompts import Answer
from bnstudio.ui.window import Window
from tests.support import INPUTS
from tests.ui.user import LEFT, PLAIN


@pytest.fixture
def saved(asia, answers, tmp_path):
    answers.append(tmp_path / "model.bnstudio")
    asia.press("Ctrl+S")
    return tmp_path / "model.bnstudio"


def nudge(user):
    user.click(user.title_of("lung"))
    user.press("Right")


def export(user, command):
    user.window.menus.actions[command].trigger()
    user.settle()


def test_findings_do_not_change_the_saved_file(asia, saved):
    before = saved.read_bytes()
    asia.click(asia.state_of("xray", "yes"))
    asia.press("Ctrl+S")
    assert saved.read_bytes() == before


def test_save_takes_the_cell_that_is_being_typed(asia, saved):
    asia.edit_table("smoke")
    asia.type("0.3")
    asia.press("Ctrl+S")
    assert bn.load(saved).table("smoke").tolist() == [0.3, 0.7]


def test_a_file_changed_on_disk_is_replaced_only_when_asked(asia, saved):
    bn.save(bn.load("sprinkler"), saved)
    nudge(asia)
    asia.press("Ctrl+S")
    assert "changed on disk" in asia.messages
    assert len(bn.load(saved)) == 4
    asia.click_button("Replace it with mine")
    assert bn.load_project(saved) == asia.session.project


def test_closing_asks_and_a_failed_save_keeps_the_window(asia, answers, tmp_path):
    nudge(asia)
    for said in ([Answer.Cancel], [Answer.Save, None], [Answer.Save, tmp_path / "absent" / "a.bnstudio"]):
        answers[:] = said
        assert not asia.window.close()
    assert asia.messages.startswith("Not saved.")
    project, answers[:] = asia.session.project, [Answer.Save, tmp_path / "a.bnstudio"]
    assert asia.window.close()
    assert bn.load_project(tmp_path / "a.bnstudio") == project


def test_opening_never_replaces_unsaved_work(asia, answers):
    nudge(asia)
    answers.append(INPUTS / "sprinkler.bif")
    asia.press("Ctrl+O")
    assert [len(window.session.network) for window in Window.open_windows] == [8, 4]


def test_a_bad_or_newer_file_is_reported_and_the_open_one_stays(asia, saved, answers, tmp_path):
    newer = tmp_path / "newer.bnstudio"
    newer.write_text(json.dumps(json.loads(saved.read_bytes()) | {"version": 99}))
    for path, said in ((INPUTS / "bad_sum.bif", "bad_sum.bif, line"), (newer, "newer")):
        answers.append(path)
        asia.press("Ctrl+O")
        assert said in asia.messages
        assert len(asia.session.network) == 8


def test_a_dropped_file_opens_laid_out_and_becomes_recent(user):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(INPUTS / "asia.bif")])
    user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, content, LEFT, PLAIN))
    user.settle()
    rects = [box.rect for box in user.canvas.scene.nodes.values()]
    assert sum(a.intersects(b) for a in rects for b in rects) == len(rects) == 8
    user.press("Ctrl+W")
    user.press("Tab", "Tab", "Tab", "Return")
    assert user.session.document.name == "asia"


def test_unsaved_work_is_recovered_without_its_findings(asia, launch, qtbot, state_folder, monkeypatch):
    asia.click(asia.state_of("xray", "yes"))
    nudge(asia)
    qtbot.waitUntil(lambda: any(state_folder.glob("recovery/*.bnstudio")))
    monkeypatch.setattr(recovery, "_start_time", lambda process: None)  # as if the program had died
    again = launch()
    again.window.files.offer_recovery()
    again.settle()
    monkeypatch.setattr(recovery, "abandoned", list)
    again.click_button("Recover them")
    assert again.session.project == asia.session.project
    assert again.window.isWindowModified()
    assert not again.session.case.findings


def test_saving_removes_the_recovery_copy(asia, saved, qtbot, state_folder):
    nudge(asia)
    qtbot.waitUntil(lambda: any(state_folder.glob("recovery/*.bnstudio")))
    asia.press("Ctrl+S")
    assert not any(state_folder.glob("recovery/*"))


def test_pictures(asia, answers, tmp_path):
    answers += [tmp_path / name for name in ("a.png", "a.svg", "a.pdf")]
    for command in ("PNG picture", "SVG drawing", "PDF document"):
        export(asia, command)
    assert QImage(tmp_path / "a.png").width() > 2 * asia.canvas.scene.bounds.width()
    assert {"Lung cancer", "5.5"} <= {
        text.strip() for text in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()
    }
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_closing_waits_for_an_export(asia, answers, tmp_path, monkeypatch):
    save = files.save
    monkeypatch.setattr(files, "save", lambda *given: time.sleep(0.3) or save(*given))
    answers.append(tmp_path / "a.bif")
    asia.window.menus.actions["BIF network"].trigger()
    asia.window.close()
    assert len(bn.load(tmp_path / "a.bif")) == 8
