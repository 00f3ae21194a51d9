"""Show steps: variable elimination one step at a time, in the automatic order or the user's own."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QStackedWidget

from bnstudio.document.estimate_words import shortfall
from bnstudio.errors import Error, ImpossibleFindings, TooLarge
from bnstudio.inference.exact.steps import Steps
from bnstudio.model.findings import FindingValue
from bnstudio.model.network import Network
from bnstudio.progress import Progress
from bnstudio.ui.editors.states_editor import swapped
from bnstudio.ui.panels.clique_tree import CliqueTreeView
from bnstudio.ui.panels.factor_strip import FactorStrip
from bnstudio.ui.panels.question import QuestionPanel
from bnstudio.ui.search_field import NodePicker
from bnstudio.ui.session import Session, Spotlight
from bnstudio.ui.widgets import STRETCH, button, column, holding, icon_button, label, row, scrolling
from bnstudio.wording import amount, counted, listed

_NODE_ID = Qt.ItemDataRole.UserRole


class StepsPanel(QuestionPanel):
    """The list's first row is the start, its last the answer, and those between are the eliminations."""

    title, is_wide = "Steps", True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._steps: Steps | None = None
        self._refusal: Error | None = None
        self._own_order: list[int] | None = None
        self._row = 0
        self.target = NodePicker("Node to compute")
        self.everything = QCheckBox("Keep irrelevant nodes")
        self.order = QListWidget()
        self.order.setAccessibleName("Elimination order")
        self.order.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.order.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cost = label(role="status", wrap=True)
        self.earlier = icon_button("up", "Eliminate this node earlier", lambda: self._move(-1))
        self.later = icon_button("down", "Eliminate this node later", lambda: self._move(1))
        self.reset = button(
            "Automatic", lambda: self._reorder(None), "link", "Go back to the automatic order"
        )
        self.back = button("Back", lambda: self.order.setCurrentRow(self._row - 1))
        self.next = button("Next", lambda: self.order.setCurrentRow(self._row + 1))
        self.factors, self.tree, pages = FactorStrip(), CliqueTreeView(), QStackedWidget()
        pages.addWidget(scrolling(self.factors, sideways=True))
        legend = "Round boxes are cliques, square ones what neighbours share. The step's clique is outlined."
        pages.addWidget(holding(column(self.tree, label(legend, "status", wrap=True), spacing=3)))
        self.show_tree = button("Clique tree", lambda: pages.setCurrentIndex(self.show_tree.isChecked()))
        self.show_tree.setCheckable(True)
        tools = row(label("Order", "heading"), STRETCH, self.reset, self.earlier, self.later, spacing=0)
        side = holding(column(tools, self.order, self.cost, spacing=3))
        side.setFixedWidth(250)
        main = column(self.verdict, pages)
        main.setStretch(1, 1)
        self.arrange(
            [label("for", "hint"), self.target, self.back, self.next, self.show_tree, self.everything],
            row(side, main, spacing=14),
        )
        self.target.activated.connect(lambda: self._reorder(None))
        self.everything.clicked.connect(self.ask_again)
        self.order.currentRowChanged.connect(self._show_step)
        # The list is rebuilt only once the drop has finished with it.
        self.order.model().rowsMoved.connect(lambda: QTimer.singleShot(0, self, self._take_dragged_order))

    def start(self) -> None:
        session, self._own_order, self._row = self.session, None, 0
        selected = session.current_node.id if session.current_node else None
        open_nodes = (
            node.id
            for node in reversed(session.network.parents_first)
            if node.id not in session.case.findings
        )
        wanted = (
            key
            for key in (session.case.target, selected)
            if key is not None and key not in session.case.findings
        )
        self.target.show_nodes(session.network, next(wanted, next(open_nodes, None)))

    def forget(self) -> None:
        self._steps = None
        self.order.clear()
        self.cost.clear()
        self.factors.show_factors([])
        self.tree.show_cliques([])
        for control in (self.back, self.next, self.earlier, self.later):
            control.setEnabled(False)

    def ask(self) -> None:
        self.target.show_nodes(self.session.network, self.target.node_id)
        key, own, everything = self.target.node_id, self._own_order, self.everything.isChecked()
        self.reset.setVisible(own is not None)
        if key is None:
            self.verdict.setText("Add a node first.")
            return

        def work(
            network: Network, seen: dict[str, FindingValue], do: dict[str, str], progress: Progress
        ) -> tuple[Steps, Error | None]:
            order = None if own is None else [network.by_id[k].name for k in own if k in network.by_id]
            steps = Steps(network, network.by_id[key].name, seen, do, order, everything)
            try:
                steps.run(progress)
            except (TooLarge, ImpossibleFindings) as refusal:
                return steps, refusal
            return steps, None

        self.compute(work, lambda result: self._show(*result))

    def _show(self, steps: Steps, refusal: Error | None) -> None:
        self._steps, self._refusal = steps, refusal
        plan, automatic = steps.plan, steps.automatic
        texts = ["Start: the factors", *(
            f"{number}. {node.label}  ·  {counted(bucket.cells, 'cell')}"
            for number, (node, bucket) in enumerate(zip(steps.order, plan.buckets, strict=True), 1)
        ), "The answer"]  # fmt: skip
        for text, node in zip(texts, [None, *steps.order, None], strict=True):
            item = QListWidgetItem(text, self.order)
            item.setData(_NODE_ID, node and node.id)
            if not node:
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDragEnabled)
        against = f" The automatic order: {amount(automatic.cells)}." if self._own_order is not None else ""
        self.cost.setText(
            f"Cost: {counted(plan.cells, 'cell')} in all, {amount(plan.largest)} at most.{against}"
        )
        self.tree.show_cliques(steps.cliques())
        self.order.setCurrentRow(min(self._row, len(texts) - 1))

    def _reorder(self, order: list[int] | None) -> None:
        self._own_order = order
        self.ask_again()

    def _move(self, step: int) -> None:
        if self._steps:
            nodes, index = self._steps.order, self._row - 1
            self._row += step
            self._reorder([nodes[i].id for i in swapped(len(nodes), index, step)])

    def _take_dragged_order(self) -> None:
        keys = (self.order.item(index).data(_NODE_ID) for index in range(self.order.count()))
        self._row = self.order.currentRow()
        self._reorder([key for key in keys if key is not None])

    def _show_step(self, index: int) -> None:
        steps, last = self._steps, self.order.count() - 1
        if not steps or index < 0:
            return
        self._row = index
        for control, enabled in (
            (self.back, index > 0), (self.next, index < last),
            (self.earlier, 1 < index < last), (self.later, 0 < index < last - 1),
        ):  # fmt: skip
            control.setEnabled(enabled)
        self.tree.mark_step(index - 1)
        tags = {steps.target.id: "to compute"}
        if self._refusal:
            advice = (
                f"{shortfall(self._refusal)} Try another order or node, or the steps of a sampler in Sample."
            )
            self.verdict.setText(advice if isinstance(self._refusal, TooLarge) else str(self._refusal))
        elif index == 0:
            dropped = listed((node.label for node in steps.dropped), most=5)
            why = f" Left out, because neither a finding nor {steps.target.label} lies below them: {dropped}."
            self.verdict.setText(
                "Each table is a factor, cut down to the observed states." + (why if dropped else "")
            )
            self.factors.show_factors(steps.starting())
            tags = dict.fromkeys(steps.network.by_id.keys() - {node.id for node in steps.dropped}, "") | tags
        elif index == last:
            factors, product, answer = steps.ending()
            self.verdict.setText(
                "Multiply the factors that are left, and scale the result so that it sums to one."
            )
            self.factors.show_factors(factors, [*[("=", product)] * (len(factors) > 1), ("→", answer)])
        else:
            factors, product, result = steps.step(index - 1)
            node = steps.order[index - 1]
            first = (
                f"Multiply the {len(factors)} factors that mention"
                if len(factors) > 1
                else "Take the one factor that mentions"
            )
            self.verdict.setText(f"{first} {node.label}, and sum it out.")
            self.factors.show_factors(factors, [*[("=", product)] * (len(factors) > 1), ("Σ →", result)])
            tags = {other.id: "in the new factor" for other in result.nodes} | {node.id: "summed out"}
        self.session.set_spotlight(Spotlight(tags))
