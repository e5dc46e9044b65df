"""Tell the objects that a pipeline was given from those that it found. A record has no key that says so."""

from collections.abc import Iterator

from ..ontology.records import ObjectRecord, Record


def given_objects(record: Record) -> dict[str, set[str]]:
    """By the id of each given object, the names of its given properties."""
    objects = record.objects or []
    unscored = [obj for obj in objects if obj.score is None and obj.event is None and not obj.document]
    if not unscored:
        return {}
    # A trained pipeline scores every object that it finds, so in its output those without a score were given.
    has_scores = any(score is not None for score in _scores(record))
    keeps_histories = any(prop.history is not None for obj in objects for prop in (obj.properties or {}).values())
    given = (obj for obj in unscored if has_scores or _looks_given(obj, keeps_histories))
    return {obj.id: _given_properties(obj) for obj in given}


def _looks_given(obj: ObjectRecord, keeps_histories: bool) -> bool:
    """In a record without any score, it must not be an annotated object, nor a weak one of an ordinary record."""
    unchanging = (prop for prop in (obj.properties or {}).values() if prop.history is None)
    if any(entry.mention is not None for prop in unchanging for entry in prop.entries):
        return False
    if _given_properties(obj):
        return keeps_histories or obj.mentions == []
    return keeps_histories and obj.mentions == []


def _given_properties(obj: ObjectRecord) -> set[str]:
    return {
        name
        for name, prop in (obj.properties or {}).items()
        if prop.history is None and prop.entries
        if all(entry.mention is None and entry.score is None for entry in prop.entries)
    }


def _scores(record: Record) -> Iterator[float | None]:
    for obj in record.objects or ():
        yield obj.score
        for prop in (obj.properties or {}).values():
            yield from (value.score for value in (*prop.entries, *(prop.history or ())))
    yield from (link.score for link in record.links or ())
    yield from (action.score for action in record.actions or ())
