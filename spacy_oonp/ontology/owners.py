"""Find the object that a piece of the text is a mention of."""

from bisect import bisect_left

from .elements import Object
from .ontology import Ontology


class Owners:
    """An index of an ontology's mentions and event spans, by their places."""

    def __init__(self, ontology: Ontology) -> None:
        # A mention that belongs to no object is listed too, so that it is not taken for another at the same place.
        mentions = ontology.get("mentions") or ()
        owners: dict[tuple[int, int, str], dict[str, Object]] = {
            (data["start"], data["end"], data["label"]): {} for data in mentions
        }
        for obj in ontology.objects():
            for span in obj.mentions:
                owners.setdefault((span.start, span.end, span.label or ""), {})[obj.id] = obj
        self._places, self._owners = sorted(owners), owners

    def find(self, starts: range, ends: range, start: int, end: int, label: str) -> Object | None:
        """The object of the mention that begins among `starts` and ends among `ends`, or None if that is in doubt.

        The ranges are a span's first and last tokens, since a mention need not keep to tokens. Among several mentions,
        those with the span's own offsets are preferred, and then those with its label.
        """
        first, stop = (bisect_left(self._places, (offset,)) for offset in (starts.start, starts.stop))
        places = [place for place in self._places[first:stop] if place[1] in ends]
        places = [place for place in places if place[:2] == (start, end)] or places
        places = [place for place in places if place[2] == label] or places
        found = {id: obj for place in places for id, obj in self._owners[place].items()}
        return next(iter(found.values())) if len(found) == 1 else None
