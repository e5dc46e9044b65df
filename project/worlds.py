"""Generate small worlds other than bAbI's, in which links come and go: python -m project.worlds OUTPUT

They show whether learning from final graphs depends on bAbI's words, classes or sentence shapes.
"""

import argparse
import random
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy_oonp import Record, Schema, weaken, write_records
from spacy_oonp.convert.babi.story import Story

CAST_SIZE = 3
SENTENCES = (8, 18)
SPLITS = {"train-final": 180, "dev-final": 20, "test": 200}


@dataclass(frozen=True)
class World:
    """`forms` gives the sentences that make a link ("new"), delete it ("del") or leave it alone ("hold")."""

    names: dict[str, list[str]]
    links: dict[str, dict[str, Any]]
    forms: dict[tuple[str, str], list[str]]
    asides: list[str]
    rules: tuple[dict[str, Any], ...] = ()
    # The rules' effect is written out a second time, so that the gold graphs do not rest on the reasoner under test.
    follow_rules: Callable[[Story, str, str, str], None] | None = None

    @property
    def schema(self) -> Schema:
        objects = {name: {"mentions": [name.upper()], "properties": {"name": {"type": "text"}}} for name in self.names}
        return Schema.from_dict({"objects": objects, "links": self.links, "rules": self.rules})


def _follow_doctor(story: Story, link: str, patient: str, doctor: str) -> None:
    if link == "treated_by" and (wards := story.targets("works_on", doctor)):
        story.set("stays_on", patient, *wards)


FIRM = World(
    names={
        "Employee": ["Ana Ruiz", "Ben Okafor", "Chen Wei", "Dara", "Eva van Dijk", "Farid Haddad", "Gus", "Ana Lind"],
        "Project": ["Blue Heron", "Atlas", "Night Owl", "Red Heron", "Quartz", "Long Bridge Two"],
        "Town": ["Porto", "San Remo", "Lagos", "Den Helder", "Cork"],
    },
    links={
        "works_on": {"source": "Employee", "target": "Project", "changes": True},
        "reports_to": {"source": "Employee", "target": "Employee", "changes": True, "max_targets": 1},
        "born_in": {"source": "Employee", "target": "Town", "max_targets": 1},
    },
    forms={
        ("new", "works_on"): ["{s} joined {t}.", "{s} was assigned to {t}.", "{t} took on {s}."],
        ("del", "works_on"): ["{s} quit {t}.", "{s} was removed from {t}.", "{t} lost {s}."],
        ("hold", "works_on"): ["{s} was not assigned to {t}.", "{s} read about {t}."],
        ("new", "reports_to"): ["{s} now reports to {t}.", "{t} now manages {s}.", "{s} is now managed by {t}."],
        ("hold", "reports_to"): ["{s} had lunch with {t}.", "{t} never managed {s}."],
        ("new", "born_in"): ["{s} was born in {t}.", "{t} is the birthplace of {s}."],
        ("hold", "born_in"): ["{s} once visited {t}."],
    },
    asides=["The lift was out of order.", "Nobody joined on Friday."],
)
CLINIC = World(
    names={
        "Patient": ["Mrs Adler", "Mr Boone", "Ivy Castle", "Omar", "Mr Adler", "Lucia de Souza", "Noor"],
        "Doctor": ["Dr Singh", "Dr Mei Tan", "Professor Holt", "Dr Novak", "Dr Abara"],
        "Ward": ["Elm Ward", "Oak Ward", "Intensive Care", "East Wing"],
        "Medicine": ["aspirin", "folic acid", "insulin", "vitamin D", "codeine", "cod liver oil"],
    },
    links={
        "takes": {"source": "Patient", "target": "Medicine", "changes": True},
        "allergic_to": {"source": "Patient", "target": "Medicine"},
        "treated_by": {"source": "Patient", "target": "Doctor", "changes": True, "max_targets": 1},
        "works_on": {"source": "Doctor", "target": "Ward", "changes": True, "max_targets": 1},
        "stays_on": {"source": "Patient", "target": "Ward", "changes": True, "max_targets": 1},
    },
    forms={
        ("new", "takes"): ["{s} started on {t}.", "Some {t} was prescribed for {s}.", "{s} was put on {t}."],
        ("del", "takes"): ["{s} stopped taking {t}.", "The {t} was withdrawn from {s}.", "{s} was taken off {t}."],
        ("hold", "takes"): ["{s} was not put on {t}.", "{s} asked about {t}."],
        ("new", "allergic_to"): ["{s} is allergic to {t}.", "Even a little {t} gives {s} a rash."],
        ("new", "treated_by"): ["{t} took over the care of {s}.", "{s} was referred to {t}."],
        ("hold", "treated_by"): ["{t} declined to see {s}.", "{s} was not referred to {t}."],
        ("new", "works_on"): ["{s} began a shift on {t}.", "{t} is now staffed by {s}."],
    },
    asides=["Visiting hours ended early.", "The pharmacy was closed."],
    rules=(
        {
            "name": "a patient moves to a new doctor's ward",
            "when": "new treated_by(patient, doctor)",
            "if": ["works_on(doctor, ward)"],
            "then": "new stays_on(patient, ward)",
        },
    ),
    follow_rules=_follow_doctor,
)
WORLDS = {"firm": FIRM, "clinic": CLINIC}


def tell_story(world: World, rng: random.Random, id: str) -> Record:
    cast = {type: rng.sample(names, CAST_SIZE) for type, names in world.names.items()}
    story = Story()
    for _ in range(rng.randint(*SENTENCES)):
        possible = {key: pairs for key in world.forms if (pairs := _pairs(world, story, cast, *key))}
        change, link = rng.choices(list(possible), [1 if change == "hold" else 3 for change, _ in possible])[0]
        source, target = rng.choice(possible[change, link])
        spec = world.links[link]
        _say(story, rng.choice(world.forms[change, link]), s=(source, spec["source"]), t=(target, spec["target"]))
        if change == "del":
            story.set(link, source, *(other for other in story.targets(link, source) if other != target))
        elif change == "new":
            if spec.get("changes") and spec.get("max_targets"):
                story.set(link, source)
            story.add(link, source, target, changes=spec.get("changes", False))
            if world.follow_rules:
                world.follow_rules(story, link, source, target)
        if rng.random() < 0.1:
            story.say(rng.choice(world.asides), [])
    return story.to_record(id)


def _pairs(world: World, story: Story, cast: dict[str, list[str]], change: str, link: str) -> list[tuple[str, str]]:
    """The pairs of which such a sentence can be said now."""
    spec = world.links[link]
    pairs = []
    for source in cast[spec["source"]]:
        held = story.targets(link, source)
        if change == "del":
            pairs += [(source, target) for target in held]
        elif change == "hold" or spec.get("changes") or len(held) != spec.get("max_targets"):
            pairs += [(source, target) for target in cast[spec["target"]] if target not in (source, *held)]
    return pairs


def _say(story: Story, form: str, **slots: tuple[str, str]) -> None:
    sentence, spans = "", []
    for position, part in enumerate(re.split(r"[{}]", form)):
        if position % 2:
            part, type = slots[part]
            spans.append((len(sentence), len(sentence) + len(part), type))
        sentence += part
    story.say(sentence, spans)


def write_world(name: str, output: Path, seed: int) -> None:
    world, rng = WORLDS[name], random.Random(f"{name} {seed}")
    for split, count in SPLITS.items():
        records = [tell_story(world, rng, f"{name}-{split}-{number}") for number in range(1, count + 1)]
        write_records(output / f"{split}.jsonl", records if split == "test" else map(weaken, records))
    (output / "schema.yml").write_text(world.schema.to_yaml(), encoding="utf-8")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="gets a folder world-NAME for each world")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args(argv)
    for name in WORLDS:
        try:
            write_world(name, args.output / f"world-{name}", args.seed)
        except OSError as error:
            sys.exit(str(error))
        print(f"Wrote {args.output / f'world-{name}'}")


if __name__ == "__main__":
    main()
