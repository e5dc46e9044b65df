"""The windows and patterns of reading. A saved reader keeps its own, so a change here affects only new ones."""

from dataclasses import asdict, dataclass
from typing import Any

from .boundaries import BOUNDARY_PATTERN


@dataclass(frozen=True, kw_only=True)
class ReadingSettings:
    recent: int  # the latest objects of a class, which a mention may join without a string match
    matches: int  # older objects that a shared string or word adds; also main characters, and unnamed links' targets
    unassigned: frozenset[str]  # the classes in which every mention is an object of its own
    window: int  # the second look pairs two spans that are at most this many spans apart
    max_trigger: int  # tokens; where there are no mentions to tell by, a longer event span is a passage
    boundary_pattern: str  # the end of a clause, and in its group "sentence" that of a sentence
    sharing: int  # where sentences are the anchors, how many events each can tell of
    linked_only: frozenset[str]  # the classes whose objects are kept only if they have a link
    pronouns: frozenset[str]  # without any, the kinds of mention are not told apart
    nearest: int  # with pronouns, this stands in for `recent`, and the objects with the most mentions are added
    common_words: frozenset[str]
    follows_names: bool  # whether a trained reader is told what an untrained one would join
    given_classes: frozenset[str]  # those whose objects were given in training, so that it has not learnt to make any
    unnamed_links: frozenset[str]  # the links that may change in a sentence that names neither end
    event_lean: float  # log odds that are added to a text's first event when choosing, and not to its score
    further_lean: float  # the same for each event after it
    link_lean: float  # the same for the links and values of the second look

    def to_dict(self) -> dict[str, Any]:
        return {name: sorted(value) if isinstance(value, frozenset) else value for name, value in asdict(self).items()}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "ReadingSettings":
        sets: dict[str, Any] = {
            name: frozenset(value) for name, value in saved.items() if isinstance(value, list | tuple)
        }
        return cls(**saved | sets)


READING = ReadingSettings(
    recent=32,
    matches=4,
    unassigned=frozenset(),
    window=64,
    max_trigger=4,
    boundary_pattern=BOUNDARY_PATTERN,
    sharing=1,
    linked_only=frozenset(),
    pronouns=frozenset(),
    nearest=12,
    common_words=frozenset(),
    follows_names=True,
    given_classes=frozenset(),
    unnamed_links=frozenset(),
    event_lean=0.0,
    further_lean=0.0,
    link_lean=0.0,
)
