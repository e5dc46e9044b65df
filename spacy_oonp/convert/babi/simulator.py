"""What each bAbI sentence does to the graph. The graph holds only what a reader can know."""

import re
from typing import Any

from .story import Story

TASKS = (1, 2, 3, 4, 5, 11, 12, 13)

_CLASSES = {"who": "Person", "other": "Person", "item": "Item", "place": "Location", "landmark": "Location"}
_SLOTS = {name: rf"(?P<{name}>(?!(?:he|she|they)\b)\w+)" for name in _CLASSES} | {
    "goes": "(?:went back|went|moved|journeyed|travelled) to",
    "then": "(?:then|after that|afterwards|following that)",
    "side": "(?P<side>north|south|east|west)",
}


def _compile(form: str) -> re.Pattern[str]:
    return re.compile(form.format(**_SLOTS).replace(" ", r"\s+"), re.IGNORECASE)


# Each form comes with the first task that uses it.
_SENTENCES = [
    (1, "move", _compile(r"{who} {goes} the {place}\.")),
    (2, "take", _compile(r"{who} (?:got|grabbed|picked up|took) the {item}(?: there)?\.")),
    (2, "drop", _compile(r"{who} (?:discarded|dropped|left|put down) the {item}(?: there)?\.")),
    (4, "lie", _compile(r"the {place} is {side} of the {landmark}\.")),
    (5, "give", _compile(r"{who} (?:gave|handed|passed) the {item} to {other}\.")),
    (11, "move", _compile(r"{then} s?he {goes} the {place}\.")),
    (12, "move", _compile(r"{who} and {other} {goes} the {place}\.")),
    (13, "move", _compile(r"{then} they {goes} the {place}\.")),
]
_QUESTIONS = [
    (1, _compile(r"where is \w+\?")),
    (2, _compile(r"where is the \w+\?")),
    (3, _compile(r"where was the \w+ before the \w+\?")),
    (4, _compile(r"what is (?:\w+ of the \w+|the \w+ \w+ of)\?")),
    (5, _compile(r"(?:what did \w+ give to \w+|who did \w+ give the \w+ to)\?")),
    (5, _compile(r"who (?:gave the \w+(?: to \w+)?|received the \w+)\?")),
]


class Simulator:
    """Follows one story. A line that it cannot follow raises ValueError."""

    def __init__(self) -> None:
        self.story = Story()
        self.questions: list[dict[str, Any]] = []
        self.tasks: set[int] = set()
        self._subjects: list[str] = []

    def ask(self, question: str, answer: str) -> None:
        task = next((task for task, form in _QUESTIONS if form.fullmatch(question)), None)
        if task is None:
            raise _foreign("question", question)
        self.tasks.add(task)
        self.questions.append({"offset": len(self.story.text), "question": question, "answer": answer})

    def tell(self, sentence: str) -> None:
        for task, verb, form in _SENTENCES:
            if match := form.fullmatch(sentence):
                self.tasks.add(task)
                self._follow(verb, match)
                return
        raise _foreign("sentence", sentence)

    def _follow(self, verb: str, match: re.Match[str]) -> None:
        story = self.story
        slots = sorted(_CLASSES.keys() & match.groupdict().keys(), key=match.start)
        ids = dict(zip(slots, story.say(match.string, [(*match.span(slot), _CLASSES[slot]) for slot in slots])))
        self._subjects = [ids[slot] for slot in ("who", "other") if slot in ids] or self._subjects
        if verb == "move":
            if not self._subjects:
                raise ValueError(f"the pronoun in {match.string!r} stands for nobody. Name a person before it.")
            for person in self._subjects:
                story.set("person_in", person, ids["place"])
        elif verb == "lie":
            story.add(f"{match['side'].lower()}_of", ids["place"], ids["landmark"], changes=False)
        elif verb == "drop":
            story.set("held_by", ids["item"])
            story.set("item_in", ids["item"], *story.targets("person_in", ids["who"]))
        else:
            story.set("held_by", ids["item"], ids["other" if verb == "give" else "who"])
            story.set("item_in", ids["item"])


def _foreign(noun: str, text: str) -> ValueError:
    tasks = ", ".join(map(str, TASKS))
    return ValueError(f"{text!r} is no {noun} of the English bAbI tasks {tasks}. Convert only files of those tasks.")
