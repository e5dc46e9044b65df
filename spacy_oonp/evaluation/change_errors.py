"""Find the wrong and the missed changes of a prediction, and name the stage of each."""

from collections.abc import Callable, Iterator

from .histories import Change
from .metrics import Comparison
from .nodes import Entry, Fact, Offsets

# From a new value and the span that it was copied from, the earlier stage that made the change wrong, if any did.
Blame = Callable[[Fact, Offsets | None], str | None]


def wrong_changes(
    comparison: Comparison, blame_missing: Blame, blame_extra: Blame
) -> Iterator[tuple[str, bool, Fact, int]]:
    """For each change that only one record has: its stage, whether that record is gold, its fact and its offset.

    The fact is the value that begins or ends there, as that record has it, so that a report can point at the entry.
    """
    gold, predicted = comparison.histories.changes()
    missed: dict[Change, Entry] = {change: entry for change, entry in gold.items() if change not in predicted}
    extra: dict[Change, Entry] = {change: entry for change, entry in predicted.items() if change not in gold}
    mistimed = {change.fact for change in missed} & {change.fact for change in extra}
    predicted_ids = {name: id for id, name in comparison.names.items()}
    for is_missing, changes, blame in ((True, missed, blame_missing), (False, extra, blame_extra)):
        for (fact, _), entry in changes.items():
            subject = fact.subject if is_missing else predicted_ids[fact.subject]
            value = Fact("property", fact.type, subject, entry.value)
            if fact.kind == "end" and entry.until is not None:
                # No span has to be found for a value to end, so only a wrong object can be to blame.
                cause = blame(value._replace(value=None), None)
                yield cause or "change_end", is_missing, value, entry.until
            elif fact in mistimed:
                yield "change_time", is_missing, value, entry.since
            else:
                yield blame(value, entry.source) or "change", is_missing, value, entry.since
