"""Find the wrong and the missed changes of a prediction, and name the stage of each."""

from collections.abc import Callable, Iterator

from .histories import Change
from .metrics import Comparison
from .nodes import Entry, Fact

# The earlier stage that made a change wrong, if any did. The fact has the ids of the record that holds it.
Blame = Callable[[Fact, Entry], str | None]


def wrong_changes(
    comparison: Comparison, blame_missing: Blame, blame_extra: Blame
) -> Iterator[tuple[str, bool, Fact, int]]:
    """For each change that only one record has: its stage, whether that record is gold, its fact and its time."""
    gold, predicted = comparison.histories.changes()
    missed: dict[Change, Entry] = {change: entry for change, entry in gold.items() if change not in predicted}
    extra: dict[Change, Entry] = {change: entry for change, entry in predicted.items() if change not in gold}
    mistimed = {change.fact for change in missed} & {change.fact for change in extra}
    predicted_ids = {name: id for id, name in comparison.names.items()}
    for is_missing, changes, blame in ((True, missed, blame_missing), (False, extra, blame_extra)):
        for (fact, time), entry in changes.items():
            own = fact if is_missing else fact._replace(subject=predicted_ids[fact.subject])
            yield "change_time" if fact in mistimed else blame(own, entry) or "change", is_missing, own, time
