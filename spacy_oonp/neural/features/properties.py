"""Features of the values that an object's own properties may take."""

from ...reading.menus import PropertyMenu
from .bits import Feature, Values
from .labels import add_labels
from .settings import FeatureSettings

PROPERTY_FEATURES = {"first": Feature(""), "longest": Feature(""), "in an event": Feature("event")}


def describe_properties(menu: PropertyMenu, settings: FeatureSettings) -> list[Values]:
    spans = menu.state.document.steps
    rows = [
        {
            "span": step,
            "object": obj.steps[-1],
            "unit": spec.unit + (value or 0),
            "first": value is None and step == obj.steps[0],
            "longest": len(spans[step].key) == max(map(len, obj.keys), default=0),
            "in an event": spans[step].event >= 0,
        }
        for obj, spec, step, value in menu.options
    ]
    if not settings.by_label:
        return rows
    return [add_labels(row, menu.state, option.step, option.obj) for row, option in zip(rows, menu.options)]
