"""The choice of a method, and of how it runs."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame

from bnstudio.inference.sampling.options import (
    CHAINS,
    MOST_ITERATIONS,
    PROPAGATION,
    SECONDS_FOR_PRECISION,
    USUAL_SAMPLES,
    SamplingOptions,
)
from bnstudio.ui.learn.fields import NumberField, side_by_side
from bnstudio.ui.sample.methods import ABOUT, TITLES, WITH_TEXTBOOK
from bnstudio.ui.table.fields import Choice, reveal, titled
from bnstudio.ui.widgets import column, label, tooltip

COUNT, TIME, PRECISION = "A count", "A time", "A precision"
_SECONDS, _POINTS = 5, 0.5


class SettingsForm(QFrame):
    changed = Signal()
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._method, self._limit = "likelihood-weighting", COUNT
        self.method, self.limit = Choice("Method", self._set_method), Choice("Run for", self._set_limit)
        self._about = label(role="status", wrap=True)
        self.samples = NumberField(
            "Samples", f"{USUAL_SAMPLES:,}", "How many samples to draw, of all chains."
        )
        self.seconds = NumberField("Seconds", f"{_SECONDS}", "Working time. Pauses do not count.")
        self.precision = NumberField(
            "Within ± %",
            f"{_POINTS}",
            f"Until every 95 % interval is this narrow, in points, or for {SECONDS_FOR_PRECISION:g} seconds.",
        )
        self.seed = NumberField("Seed", "0", "The same seed and count always give the same result.")
        self.chains = NumberField(
            "Chains", f"{SamplingOptions.chains}", "They start far apart, and must come to agree."
        )
        self.burn_in = NumberField("Burn-in", "auto", "The sweeps that each chain discards at its start.")
        self.thin = NumberField("Thinning", "1", "Keep one sweep in this many.")
        self.iterations = NumberField(
            "Most iterations",
            f"{MOST_ITERATIONS:,}",
            f"At most {MOST_ITERATIONS:,}. It ends sooner if it converges.",
        )
        self.damping = NumberField(
            "Damping", f"{SamplingOptions.damping}", "The share of the old message kept: from 0 to below 1."
        )
        self.textbook = QCheckBox("Textbook version")
        self.textbook.clicked.connect(lambda: self.changed.emit())
        length = side_by_side(self.limit, self.samples, self.seconds, self.precision, self.seed)
        for place, share in enumerate((12, 10, 10, 10, 6)):
            length.setStretch(place, share)
        self.setLayout(column(
            column(titled(self.method), self._about, spacing=4), length,
            side_by_side(self.chains, self.burn_in, self.thin), side_by_side(self.iterations, self.damping),
            self.textbook, spacing=8,
        ))  # fmt: skip
        for field in self.findChildren(NumberField):
            field.editingFinished.connect(self._take_typing)
            field.returnPressed.connect(self._take_typing)  # first, or the change would end the new run
            field.returnPressed.connect(self.entered)
        self._show()

    def _take_typing(self) -> None:
        for field in self.findChildren(NumberField):
            if field.isModified():
                field.setModified(False)
                self.changed.emit()

    def _set_method(self, method: str) -> None:
        self._method = method
        self._show()
        self.changed.emit()

    def _set_limit(self, limit: str) -> None:
        self._limit = limit
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        method, draws = self._method, self._method != PROPAGATION
        self.method.show_options(((title, name) for name, title in TITLES.items()), method)
        self.limit.show_options(((limit, limit) for limit in (COUNT, TIME, PRECISION)), self._limit)
        self._about.setText(ABOUT[method])
        for field, limit in ((self.samples, COUNT), (self.seconds, TIME), (self.precision, PRECISION)):
            reveal(field, draws and limit == self._limit)
        for fields, apply in (
            ((self.limit, self.seed), draws),
            ((self.chains, self.burn_in, self.thin), method in CHAINS),
            ((self.iterations, self.damping), not draws),
        ):
            for each in fields:
                reveal(each, apply)
        self.textbook.setVisible(method in WITH_TEXTBOOK)
        self.textbook.setToolTip(tooltip(WITH_TEXTBOOK.get(method, "")))

    def chosen_seed(self) -> int:
        return self.seed.whole() or 0

    def settings(self) -> tuple[str, SamplingOptions]:
        """The method and its options. A field that is out of sight counts for nothing."""
        if self._method == PROPAGATION:
            damping = self.damping.number(SamplingOptions.damping)
            return PROPAGATION, SamplingOptions(
                samples=self.iterations.count(MOST_ITERATIONS), damping=damping
            )
        options = SamplingOptions(
            samples=self.samples.count(USUAL_SAMPLES) if self._limit == COUNT else None,
            seconds=self.seconds.positive(_SECONDS) if self._limit == TIME else None,
            precision=self.precision.share(_POINTS) if self._limit == PRECISION else None,
            seed=self.chosen_seed(),
            textbook=self._method in WITH_TEXTBOOK and self.textbook.isChecked(),
        )
        if self._method in CHAINS:
            chains, thin = self.chains.count(SamplingOptions.chains), self.thin.count(1)
            options = replace(options, chains=chains, burn_in=self.burn_in.whole(), thin=thin)
        return self._method, options
