"""The target: one node whose belief stays in front."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QWidget

from bnstudio.model.node import Node
from bnstudio.ui import theme
from bnstudio.ui.canvas.bars import paint_bar
from bnstudio.ui.canvas.looks import Look, look_of, spoken
from bnstudio.ui.canvas.node_painter import LEFT, RIGHT, elided, number_colour
from bnstudio.ui.search_field import NodePicker
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import column, holding, label, row, tooltip
from bnstudio.wording import percents

_ROW, _MOST_ROWS = 23, 6


class _Ranking(QWidget):
    """The runners-up among a target's states."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[int, str]] = []
        self._look = Look((), (), False, None, ())

    def show_states(self, node: Node, look: Look, indices: list[int]) -> None:
        self._rows, self._look = [(index, node.states[index]) for index in indices], look
        self.setFixedHeight(_ROW * len(indices))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        shades, look, numbers = theme.current(), self._look, self._look.numbers
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (index, state) in enumerate(self._rows):
                line = QRectF(0, place * _ROW, self.width(), _ROW)
                painter.setPen(theme.colour(shades.text))
                painter.drawText(line, LEFT, elided(painter, state, 0.4 * self.width() - 6))
                painter.setPen(number_colour(look, shades))
                painter.drawText(line, RIGHT, numbers[index])
                track = line.adjusted(0.4 * self.width(), 6, -48, -6)
                paint_bar(painter, track, look.bar(index, state), shades)


def _accuracy(look: Look, index: int) -> str:
    if look.is_doubtful:
        return "Not converged: this estimate may be far off"
    margin = look.uncertainty(index)
    return f"Approximate:{margin} points (95 % interval)" if margin else "Approximate"


class TargetPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.picker = NodePicker("Target", nothing="No target")
        self._hint = label("Choose a node to keep its belief in front.", "hint", wrap=True)
        self.state, self.figure, self.before = QComboBox(), label(role="figure"), label(role="hint")
        self.state.setAccessibleName("State to follow")
        self.state.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.state.activated.connect(self._follow)
        self._followed: object = None  # the key of the state that the user chose
        self._ranking, self.accuracy = _Ranking(), label(role="hint", wrap=True)
        headline = row(self.state, self.figure, spacing=16)
        headline.setStretch(0, 1)
        self._result = holding(column(headline, self.accuracy, self.before, self._ranking, spacing=4))
        self.setLayout(column(label("Target", "heading"), self.picker, self._hint, self._result))
        self.picker.activated.connect(lambda: session.set_target(self.picker.node_id))
        session.question_changed.connect(lambda: self.picker.show_nodes(session.network, session.case.target))
        session.shown_beliefs_changed.connect(self._refresh)

    def _follow(self, index: int) -> None:
        if (target := self._session.case.target) is not None:
            self._followed = self._session.network.by_id[target].state_keys[index]
            self._refresh()

    def _refresh(self) -> None:
        session = self._session
        node = None if session.case.target is None else session.network.by_id[session.case.target]
        look = node and look_of(node, session.network, session.case, session.keeper.shown)
        self._hint.setVisible(node is None)
        self._result.setVisible(bool(look and look.beliefs))
        if not (node and look and look.beliefs):
            return
        # Unless the user has chosen: the positive state; of two, the first; of more, the likeliest.
        positive = own.positive if (own := session.project.column_of(node)) else ""
        order = sorted(
            range(len(node.states)),
            key=lambda i: (
                node.state_keys[i] is not self._followed,
                node.states[i] != positive,
                -look.beliefs[i] * (len(node.states) > 2),
            ),
        )
        self.state.clear()
        self.state.addItems(node.states)
        self.state.setCurrentIndex(order[0])
        self.figure.setText("…" if look.stale else f"{look.numbers[order[0]]} %")
        self.accuracy.setVisible(bool(look.margins))
        self.accuracy.setText(_accuracy(look, order[0]))
        self.before.setVisible(bool(look.ticks))
        if look.ticks:
            self.before.setText("" if look.stale else f"{percents(look.ticks)[order[0]]} % with no findings")
        # An estimate's own bar is shown too, for the sake of its whisker.
        self._ranking.show_states(node, look, order[not look.margins : 1 + _MOST_ROWS])
        self._ranking.setToolTip(tooltip(spoken(node, look)))
