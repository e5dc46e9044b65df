"""Answer bAbI's questions by querying predicted ontologies: python -m project.babi.questions GOLD PREDICTED"""

import argparse
import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from spacy_oonp import Link, Object, Ontology, OonpError, Record, pair_records, read_records

OPPOSITE = {"north": "south", "south": "north", "east": "west", "west": "east"}
# Each form with the part of a handover that it asks for.
GIVING = {
    r"what did (?P<giver>\w+) give to (?P<receiver>\w+)": "item",
    r"who did (?P<giver>\w+) give the (?P<item>\w+) to": "receiver",
    r"who gave the (?P<item>\w+)(?: to (?P<receiver>\w+))?": "giver",
    r"who received the (?P<item>\w+)": "receiver",
}


def answer(ontology: Ontology, question: str, offset: int) -> str | None:
    """The answer, in lower case, from what the ontology held after reading to `offset`."""
    question = " ".join(question.lower().rstrip("?").split())
    if match := re.fullmatch(r"where is (?:the )?(\w+)", question):
        return place_of(ontology.at(offset).links(), match[1])
    if match := re.fullmatch(r"where was the (\w+) before the (\w+)", question):
        moves = pairwise(route(ontology, match[1], offset))
        return _last(before for before, after in moves if after == match[2])
    if match := re.fullmatch(r"what is (north|south|east|west) of the (\w+)", question):
        return neighbour(ontology.at(offset), match[2], match[1])
    if match := re.fullmatch(r"what is the (\w+) (north|south|east|west) of", question):
        return neighbour(ontology.at(offset), match[1], OPPOSITE[match[2]])
    for form, wanted in GIVING.items():
        if match := re.fullmatch(form, question):
            known = {role: name for role, name in match.groupdict().items() if name}
            return _last(gift[wanted] for gift in handovers(ontology, offset) if known.items() <= gift.items())
    raise OonpError(f"Cannot read the question {question!r}. Write the gold file with oonp convert --from babi.")


def place_of(links: list[Link], name: str) -> str | None:
    """Where a person or an item is. An item that someone holds is where they are."""
    targets = {(link.type, _name(link.source)): _name(link.target) for link in links}
    return targets.get(("person_in", targets.get(("held_by", name), name))) or targets.get(("item_in", name))


def route(ontology: Ontology, item: str, offset: int) -> list[str]:
    """The places in which an item has lain or been carried, oldest first."""
    stays = []
    for link in (link for obj in ontology.objects("Item") if _name(obj) == item for link in ontology.history(obj)):
        if link.type == "item_in":
            stays.append((link.start, _name(link.target)))
        else:
            for stay in ontology.links("person_in", source=link.target, ended=True):
                if link.holds_at(start := max(link.start, stay.start)) and stay.holds_at(start):
                    stays.append((start, _name(stay.target)))
    return [place for place, _ in groupby(place for start, place in sorted(stays) if start <= offset)]


def neighbour(ontology: Ontology, place: str, side: str) -> str | None:
    """What lies on that side of a place, whichever way round the story put it."""
    stated = [link.source for link in ontology.links(f"{side}_of") if _name(link.target) == place]
    implied = [link.target for link in ontology.links(f"{OPPOSITE[side]}_of") if _name(link.source) == place]
    return _last(map(_name, implied + stated))


def handovers(ontology: Ontology, offset: int) -> Iterator[dict[str, str]]:
    """Each time that an item went straight from one holder to the next, oldest first."""
    found = []
    for item in ontology.objects("Item"):
        holders = [link for link in ontology.history(item) if link.type == "held_by" and link.start <= offset]
        found += [(old, new) for old, new in pairwise(holders) if old.until == new.since]
    for old, new in sorted(found, key=lambda pair: pair[1].start):
        yield {"giver": _name(old.target), "item": _name(new.source), "receiver": _name(new.target)}


def _name(obj: Object) -> str:
    return str(obj["name"] or "").lower()


def _last(names: Iterable[str]) -> str | None:
    return [None, *names][-1]


def score_questions(gold: Iterable[Record], predicted: Iterable[Record]) -> dict[str, Any]:
    """The percentage of the gold records' questions that the predicted ones answer, and those that they miss."""
    count, missed = 0, []
    for wanted, found in pair_records(gold, predicted):
        ontology = Ontology.from_dict(found)
        for asked in wanted.meta.get("questions", ()) if isinstance(wanted.meta, dict) else ():
            count += 1
            if (given := answer(ontology, asked["question"], asked["offset"])) != asked["answer"].lower():
                missed.append({"id": wanted.id, **asked, "given": given})
    if not count:
        raise OonpError("The gold records have no meta.questions. Convert the stories without --final-only.")
    return {"questions": count, "accuracy": round(100 * (1 - len(missed) / count), 2), "missed": missed}


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("predicted", type=Path)
    parser.add_argument("--output", type=Path, help="a JSON file for the score and the missed questions")
    args = parser.parse_args(argv)
    try:
        scores = score_questions(read_records(args.gold), read_records(args.predicted))
        if args.output:
            args.output.parent.mkdir(parents=True, exist_ok=True)
            args.output.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
    except (OonpError, OSError) as error:
        sys.exit(str(error))
    print(f"{args.predicted}: {scores['accuracy']}% of {scores['questions']} questions answered")


if __name__ == "__main__":
    main()
