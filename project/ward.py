"""Generate fictional notes on a patient's drugs, whose status and dose change: python -m project.ward OUTPUT

A paused drug keeps its dose, and a stopped one has none. A drug that is only talked about has neither a status nor a
dose, and sentences about all medication leave it and the stopped ones alone.
"""

import random

from project.notes import SENTENCES, Notes, main

PROPERTIES = {
    "name": {"type": "text"},
    "status": {"type": "category", "values": ["active", "paused", "stopped"], "changes": True},
    "dose": {"type": "text", "from": ["AMOUNT"], "parse": "quantity", "changes": True},
}
SCHEMA = {"objects": {"Drug": {"mentions": ["DRUG"], "properties": PROPERTIES}}}
LABELS = {"drug": "DRUG", "other": "DRUG", "dose": "AMOUNT", "old": "AMOUNT"}

FIRST = [
    "bel",
    "cor",
    "dax",
    "fen",
    "gal",
    "hep",
    "jor",
    "kel",
    "lum",
    "mav",
    "nor",
    "pex",
    "quin",
    "ros",
    "tav",
    "zol",
]
STEMS = random.Random(0).sample([a + b for a in FIRST for b in ("a", "ido", "ebu", "oxa", "uvi", "etra")], 96)
SPLIT_STEMS = {"train": STEMS[:60], "dev": STEMS[57:75], "test": STEMS[75:] + STEMS[:4]}
ENDINGS = ["pril", "lol", "mycin", "statin", "zepam", "dine", "fen", "sartan", "zole", "mab"]
DOSES = [
    f"{number} {unit}" for number in (2, 2.5, 5, 10, 15, 20, 25, 40, 50, 75, 100, 250, 500) for unit in ("mg", "ml")
]

# Each entry has the statuses that it may follow, the status that it brings, and its forms. {dose} sets the dose.
NAMED: list[tuple[set[str | None], str | None, list[str]]] = [
    ({None}, "active", ["{drug} was started at {dose}.", "The patient was put on {dose} of {drug}."]),
    ({None}, "active", ["The doctor prescribed {drug}, {dose} daily.", "Treatment with {drug} began."]),
    ({"stopped"}, "active", ["{drug} was started again at {dose}.", "The patient went back on {dose} of {drug}."]),
    ({"active"}, "paused", ["{drug} was paused.", "The team put {drug} on hold.", "{drug} was suspended for now."]),
    ({"paused"}, "active", ["{drug} was resumed.", "The hold on {drug} was lifted.", "{drug} was resumed at {dose}."]),
    (
        {"active", "paused"},
        "stopped",
        ["{drug} was stopped.", "The doctor discontinued {drug}.", "{drug} was withdrawn."],
    ),
    ({"active"}, None, ["The dose of {drug} was set to {dose}.", "{drug} is now given at {dose}."]),
    ({"active"}, None, ["{drug} was changed from {old} to {dose}.", "{dose} of {drug} is now given instead of {old}."]),
]
# The same, for the drug last spoken of.
LAST: list[tuple[set[str | None], str | None, list[str]]] = [
    ({"active"}, "paused", ["It was paused the next day.", "That drug was then put on hold."]),
    ({"paused"}, "active", ["It was resumed a day later.", "The hold on that drug was then lifted."]),
    ({"active", "paused"}, "stopped", ["It was later stopped.", "The doctor then discontinued that drug."]),
    ({"active"}, None, ["Its dose was then set to {dose}.", "The same drug is now given at {dose}."]),
]
# The same, for every drug that has one of those statuses. One that the sentence names is left out.
EVERY: list[tuple[set[str | None], str | None, list[str]]] = [
    ({"active", "paused"}, "stopped", ["All medication was withdrawn.", "The doctor discontinued every drug."]),
    ({"active"}, "paused", ["All medication was put on hold.", "Whatever was still being given was paused."]),
    ({"paused"}, "active", ["Everything that was paused was resumed.", "All holds were lifted."]),
    ({"paused"}, "stopped", ["The paused drugs were stopped for good.", "Whatever was on hold was discontinued."]),
    ({"active"}, "paused", ["Everything except {drug} was paused."]),
]
SWITCHES = ["{drug} was replaced by {dose} of {other}.", "{other} was started at {dose} in place of {drug}."]
DISTRACTORS = [
    "The family asked about {drug}.",
    "A leaflet on {drug} was handed out.",
    "A dose of {dose} of {drug} was considered and rejected.",
    "The pharmacy stocks {drug} in packs of {dose}.",
    "The nurse looked up {drug}.",
]
ASIDES = [
    "The patient slept well.",
    "All visits were paused.",
    "A sample of {dose} was sent to the laboratory.",
    "Nothing was withdrawn.",
    "All medication was reviewed.",
]
WEIGHTS = {"named": 10, "last": 7, "every": 8, "switch": 1, "distractor": 3, "aside": 2}


def tell(chance: random.Random, split: str) -> Notes:
    while True:
        drugs = [stem + chance.choice(ENDINGS) for stem in chance.sample(SPLIT_STEMS[split], chance.randint(2, 5))]
        notes, length, last = Notes(LABELS), chance.randint(*SENTENCES), None
        while len(notes.snapshots) <= length:
            (kind,) = chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
            last = _step(notes, chance, kind, drugs, last)
        if len(notes.objects) >= 2:
            return notes


def _step(notes: Notes, chance: random.Random, kind: str, drugs: list[str], last: str | None) -> str | None:
    """Add a sentence of this kind if one can be said now. Gives the one drug that was last spoken of, if any."""
    drug, other = chance.sample(drugs, 2)
    drug = last if kind == "last" and last else drug
    statuses = {name: notes.get(name, "status") for name in notes.objects}
    status = statuses.get(drug)
    old = notes.get(drug, "dose") if status else None
    dose = chance.choice([dose for dose in DOSES if dose != old])

    def say(form: str) -> None:
        for slot, name in (("{drug}", drug), ("{other}", other)):
            if slot in form and name not in notes.objects:
                notes.add(name, "Drug", ("status", "dose"))
        notes.say(form, drug=drug, other=other, dose=dose, old=old or "")

    if kind == "named" or (kind == "last" and last):
        table = NAMED if kind == "named" else LAST
        options = [(after, form) for before, after, forms in table if status in before for form in forms]
        if options := [(after, form) for after, form in options if old or "{old}" not in form]:
            after, form = chance.choice(options)
            say(form)
            _change(notes, drug, after, dose if "{dose}" in form else None)
            return drug
    elif kind == "every":
        before, after, forms = chance.choice(EVERY)
        spared = drug if "{drug}" in (form := chance.choice(forms)) else None
        chosen = [name for name in statuses if statuses[name] in before and name != spared]
        if chosen and (spared is None or status == "active"):
            say(form)
            for name in chosen:
                _change(notes, name, after, None)
            return None
    elif kind == "switch" and status == "active" and statuses.get(other) is None:
        say(chance.choice(SWITCHES))
        _change(notes, drug, "stopped", None)
        _change(notes, other, "active", dose)
        return None
    elif kind in ("distractor", "aside"):
        say(chance.choice(DISTRACTORS if kind == "distractor" else ASIDES))
        return None  # "It" could now be the leaflet or the sample.
    return last


def _change(notes: Notes, drug: str, status: str | None, dose: str | None) -> None:
    if status:
        notes.set(drug, "status", status)
    if dose or status == "stopped":
        notes.set(drug, "dose", dose)


if __name__ == "__main__":
    main(tell, SCHEMA, __doc__)
