"""Generate a depot's log, whose parcels and couriers are listed beforehand: python -m project.parcels OUTPUT

It is for `--given objects`. Only the list says of which kind a parcel is, and some things are never mentioned. A parcel
that is carried has no place. If the first news of a parcel's seal or place says what it was, that held from the start.
"""

import random

from project.notes import SENTENCES, Notes, main

KINDS = ["chilled", "fragile", "heavy"]
PROPERTIES = {
    "name": {"type": "text"},
    "kind": {"type": "category", "values": KINDS},
    "seal": {"type": "category", "values": ["open", "closed"], "changes": True},
    "place": {"type": "text", "from": ["PLACE"], "changes": True},
}
SCHEMA = {
    "objects": {
        "Parcel": {"mentions": ["PARCEL"], "properties": PROPERTIES},
        "Courier": {"mentions": ["COURIER"], "properties": {"name": {"type": "text"}}},
    },
    "links": {"carried_by": {"source": "Parcel", "target": "Courier", "changes": True, "max_targets": 1}},
}
LABELS = {"parcel": "PARCEL", "courier": "COURIER", "place": "PLACE", "old": "PLACE"}

COURIERS = ["Amara", "Bruno", "Carys", "Dmitri", "Elif", "Femi", "Greta", "Hugo", "Imran", "Jana", "Kofi", "Lotte"]
PLACES = ["cold room", "loading bay", "cellar", "front office", "yard", "north shed", "sorting hall", "attic", "annex"]
FORMS = {
    "open": ["{parcel} was opened.", "{courier} broke the seal of {parcel}.", "Customs unwrapped {parcel}."],
    "close": ["{parcel} was taped shut.", "{courier} resealed {parcel}.", "Somebody closed {parcel}."],
    "move": ["{parcel} was put in the {place}.", "{parcel} went to the {place}."],
    "move from": ["{parcel} was moved from the {old} to the {place}.", "{parcel} left the {old} for the {place}."],
    "take": ["{courier} picked up {parcel}.", "{parcel} was handed to {courier}.", "{courier} set off with {parcel}."],
    "move kind": ["Every {kind} parcel was brought to the {place}.", "The {place} took in all {kind} parcels."],
    "take kind": ["{courier} collected every {kind} parcel.", "All {kind} parcels were handed to {courier}."],
    "unload one": [
        "{courier} dropped the whole load in the {place}.",
        "All that {courier} carried went to the {place}.",
    ],
    "unload all": ["Whatever was being carried was left in the {place}.", "Every bag was emptied in the {place}."],
    "nothing": [
        "{courier} asked about {parcel}.",
        "{parcel} was not opened.",
        "{courier} swept the {place}.",
        "The {place} was opened.",
        "A customer phoned about {kind} parcels.",
        "{courier} did not pick up {parcel}.",
    ],
}
WEIGHTS = dict.fromkeys(FORMS, 1) | {"take": 3, "unload all": 2, "nothing": 2}


def tell(chance: random.Random, split: str) -> Notes:
    notes = Notes(LABELS)
    numbers = chance.sample(range(100, 1000), chance.randint(3, 6))
    parcels = ["".join(chance.sample("BDFHKLMPRSTVXZ", 2)) + str(number) for number in numbers]
    couriers = chance.sample(COURIERS, chance.randint(2, 3))
    for name in parcels:
        notes.add(name, "Parcel", ("seal", "place"), kind=chance.choice(KINDS))
    for name in couriers:
        notes.add(name, "Courier")
    length = chance.randint(*SENTENCES)
    while len(notes.snapshots) <= length:
        (action,) = chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
        _step(notes, chance, action, parcels, chance.choice(couriers))
    return notes


def _step(notes: Notes, chance: random.Random, action: str, parcels: list[str], courier: str) -> None:
    """Add a sentence with this action, if one can be said now."""
    parcel, kind = chance.choice(parcels), chance.choice(KINDS)
    carriers = {name: notes.target("carried_by", name) for name in parcels}
    old = notes.get(parcel, "place") or chance.choice(PLACES)
    place = chance.choice([place for place in PLACES if place != old])
    of_kind = [name for name in parcels if notes.objects[name]["properties"]["kind"]["value"] == kind]
    chosen = {
        "move kind": of_kind,
        "take kind": of_kind,
        "unload one": [name for name in parcels if carriers[name] == courier],
        "unload all": [name for name in parcels if carriers[name]],
    }.get(action, [parcel])
    is_impossible = {
        "open": notes.get(parcel, "seal") == "open",
        "close": notes.get(parcel, "seal") == "closed",
        "move from": carriers[parcel] is not None,
        "take": carriers[parcel] == courier,
        "nothing": carriers[parcel] == courier,  # "did not pick up" would contradict the log
    }.get(action, False)
    if is_impossible or not chosen:
        return
    notes.say(chance.choice(FORMS[action]), parcel=parcel, courier=courier, kind=kind, place=place, old=old)
    if action in ("open", "close"):
        before, after = ("closed", "open") if action == "open" else ("open", "closed")
        notes.imply(parcel, "seal", before)
        notes.set(parcel, "seal", after)
    elif action != "nothing":
        if action == "move from":
            notes.imply(parcel, "place", old)
        is_taken = action.startswith("take")
        for name in chosen:
            notes.link("carried_by", name, courier if is_taken else None)
            notes.set(name, "place", None if is_taken else place)


if __name__ == "__main__":
    main(tell, SCHEMA, __doc__)
