"""The reader's network. Its heads and their sizes come from the schema."""

from collections.abc import Sequence

from torch import Tensor, nn

from ..reading.action_space import Shape
from ..reading.link_menus import LinkMenu, UnnamedLinkMenu
from ..reading.menus import Menu, PropertyMenu, SpanMenu
from ..reading.state import State
from .carry_on import CarryOnMemory, lay_out
from .features.assign import ASSIGN_COLUMNS, describe_assignments, describe_assignments_by_label
from .features.followed import describe_unnamed_links
from .features.links import describe_links, written_out
from .features.properties import describe_properties
from .heads import OptionHead
from .history_head import HistoryHead
from .inline import Inline, InlineMemory
from .pair_head import PairHead
from .recall_head import RecallingHead
from .settings import Settings

_HEADS: dict[type, str] = {
    SpanMenu: "spans",
    LinkMenu: "links",
    UnnamedLinkMenu: "unnamed_links",
    PropertyMenu: "properties",
}


class Network(nn.Module):
    def __init__(self, settings: Settings, shape: Shape, *, n_in: int, labels: Sequence[str]) -> None:
        """`n_in` is the width of the token vectors, and `labels` the span labels that get a tag of their own."""
        super().__init__()
        tables = settings.symbols.tables
        self.inline = InlineMemory(settings, n_in, labels)
        self.carry_on = CarryOnMemory(settings, shape.n_classes)
        # Before training, equal strings are one object, named by its first mention. Links are mostly held, and tried
        # where both ends are named in the sentence or linked to something that is.
        # Where pronouns are marked, most other mentions are descriptions, whose strings say little.
        strings = {"exact": 6.0, "shared words": 2.5, "joined by name": 3.0}
        head, prior = (RecallingHead, {}) if settings.symbols.antecedents else (OptionHead, strings)
        self.spans = head(
            settings,
            describe_assignments_by_label if settings.symbols.by_label else describe_assignments,
            tables["assign"],
            units=2 * shape.n_classes,
            bias=3.5,
            prior={"assign": -4.5, **prior},
            order=() if settings.symbols.by_label else ASSIGN_COLUMNS,
        )
        self.links = OptionHead(
            settings,
            describe_links,
            written_out(tables["link"], shape),
            units=4 * len(shape.timed_links),
            bias=-1.5,
            prior={"sentences since": -4.0, "linked to this sentence": 2.0},
        )
        self.properties = OptionHead(
            settings,
            describe_properties,
            tables["property"],
            units=shape.n_property_units,
            bias=0.0,
            prior={"first": 4.0},
        )
        self.pairs = PairHead(settings, shape)
        if shape.has_unnamed_links:
            table = written_out(tables["unnamed link"], shape)
            self.unnamed_links = OptionHead(
                settings, describe_unnamed_links, table, units=2 * len(shape.timed_links), bias=-3.0, prior={}
            )
        if shape.changing:
            self.histories = HistoryHead(settings, shape, 2 * settings.width + n_in)

    def start_by_skipping(self, type_ids: Sequence[int]) -> None:
        """For classes whose spans are nearly all to be skipped. To unlearn New would make their vectors all alike."""
        self.spans.set_prior([2 * type_id + unit for type_id in type_ids for unit in (0, 1)], {"bias": -3.0})

    def head_for(self, menu: Menu) -> OptionHead | PairHead:
        return getattr(self, _HEADS.get(type(menu), "pairs"))

    def encode(self, vectors: Tensor, states: Sequence[State]) -> tuple[Inline, dict[State, int]]:
        """The inline memory, laid out for the states. `vectors` has each document's tokens once."""
        return lay_out(self.inline(vectors, list(dict.fromkeys(state.source for state in states))), states)
