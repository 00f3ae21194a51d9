"""What an expert knows of the graph before the data is asked."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from bnstudio.errors import ModelError
from bnstudio.wording import quoted

NamedArc = tuple[str, str]
Ruling = Literal["required", "forbidden"] | float | None


@dataclass(frozen=True)
class Knowledge:
    """Nodes go by name, because a column has no node until a proposal is accepted.

    No arc may point from one of the `tiers` to an earlier one; a node in no tier is free. `priors` gives
    some arcs a probability, as (parent, child, probability).
    """

    required: tuple[NamedArc, ...] = ()
    forbidden: tuple[NamedArc, ...] = ()
    tiers: tuple[tuple[str, ...], ...] = ()
    priors: tuple[tuple[str, str, float], ...] = ()

    def __post_init__(self) -> None:
        for parent, child, probability in self.priors:
            if not 0 < probability < 1:
                raise ModelError(
                    f"The prior probability of {parent} → {child} must lie between 0 and 1, not at "
                    f"{probability:g}. To be certain, require the arc or forbid it."
                )
        for parent, child in sorted(set(self.required) & set(self.forbidden)):
            raise ModelError(f"{parent} → {child} is both required and forbidden.")
        seen: set[str] = set()
        for name in (name for tier in self.tiers for name in tier):
            if name in seen:
                raise ModelError(f"{quoted(name)} is in the tiers twice.")
            seen.add(name)

    def __bool__(self) -> bool:
        return bool(self.required or self.forbidden or self.tiers or self.priors)

    @property
    def rulings(self) -> dict[NamedArc, Ruling]:
        return {
            **{(parent, child): probability for parent, child, probability in self.priors},
            **dict.fromkeys(self.forbidden, "forbidden"),
            **dict.fromkeys(self.required, "required"),
        }

    @property
    def tier_of(self) -> dict[str, int]:
        return {name: place for place, tier in enumerate(self.tiers) for name in tier}

    def with_ruling(self, arc: NamedArc, ruling: Ruling) -> "Knowledge":
        """In place of what was known of that arc."""
        return self._with_rulings({**self.rulings, arc: ruling})

    def _with_rulings(self, rulings: dict[NamedArc, Ruling]) -> "Knowledge":
        return replace(
            self,
            required=tuple(arc for arc, ruling in rulings.items() if ruling == "required"),
            forbidden=tuple(arc for arc, ruling in rulings.items() if ruling == "forbidden"),
            priors=tuple((*arc, ruling) for arc, ruling in rulings.items() if isinstance(ruling, float)),
        )

    def with_tier(self, names: list[str], place: int | None) -> "Knowledge":
        """Move these nodes to the tier at that place, or out of the tiers."""
        tiers = [[name for name in tier if name not in names] for tier in self.tiers]
        if place is not None:
            tiers += [[] for _ in range(len(tiers), place + 1)]
            tiers[place] += names
        while tiers and not tiers[-1]:
            tiers.pop()
        return replace(self, tiers=tuple(map(tuple, tiers)))

    def renamed(self, names: dict[str, str]) -> "Knowledge":
        """Under the new names. What concerns a node that `names` lacks is left out."""
        kept = {(names[a], names[b]): r for (a, b), r in self.rulings.items() if a in names and b in names}
        tiers = tuple(tuple(names[name] for name in tier if name in names) for tier in self.tiers)
        return replace(self._with_rulings(kept), tiers=tiers)

    def breaches(self, arcs: Collection[NamedArc], names: Collection[str]) -> list[str]:
        """How a graph over these nodes goes against what is known, in words."""
        tier, held, barred = self.tier_of, set(arcs), set(self.forbidden)
        wrong = [(a, b) for a, b in arcs if (a, b) in barred or tier.get(a, 0) > tier.get(b, len(self.tiers))]
        lacking = [(a, b) for a, b in self.required if (a, b) not in held and a in names and b in names]
        return [*(f"has {a} → {b}" for a, b in wrong), *(f"lacks {a} → {b}" for a, b in lacking)]

    @property
    def names(self) -> set[str]:
        return {*self.tier_of, *(name for arc in self.rulings for name in arc)}
