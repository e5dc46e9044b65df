"""Score a pipeline on the same texts, laid out in other ways: python -m project.benchmarks.layouts MODEL [GOLD]"""

import argparse
import re
from collections.abc import Callable
from functools import partial
from itertools import accumulate

import regex
import spacy

from spacy_oonp import Record, parse_records, read_records, score_records
from spacy_oonp.ontology.records.joining import OFFSET_KEYS, entries
from spacy_oonp.text.scripts import UNSPACED_CHARACTER

Way = Callable[[str], list[str]]  # for each character of a text, what stands in its place


def wrap(text: str, width: int = 72, newline: str = "\n", hyphenate: bool = False) -> list[str]:
    """As a typesetter would. A Chinese character is two columns wide, and a line may end after any."""
    pieces, column = [newline if letter == "\n" else letter for letter in text], 0
    for word in regex.finditer(rf"\n| ?(?:{UNSPACED_CHARACTER.pattern}|(?:(?!{UNSPACED_CHARACTER.pattern})\S)+)", text):
        size, room = len(word[0]) + len(UNSPACED_CHARACTER.findall(word[0])), width - column
        if word[0] == "\n":
            column = 0
        elif size <= room or not column:
            column += size
        elif hyphenate and re.fullmatch(r" [A-Za-z][a-z]{5,}\W*", word[0]) and room >= 5:
            kept = min(room - 1, len(word[0].rstrip(".,;:")) - 3)
            pieces[word.start() + kept - 1] += "-" + newline
            column = size - kept
        elif word[0][0] == " ":
            pieces[word.start()], column = newline, size - 1
        else:
            pieces[word.start() - 1] += newline
            column = size
    return pieces


def replace(pattern: str, new: str) -> Way:
    """Each character that `pattern` matches gives way to `new`."""

    def way(text: str) -> list[str]:
        pieces = list(text)
        for match in re.finditer(pattern, text):
            pieces[match.start()] = match.expand(new)
        return pieces

    return way


def curl(text: str) -> list[str]:
    opening = {match.start() for match in re.finditer(r"""(?<![^\s(])["']""", text)}
    curly = {"'": "’‘", '"': "”“"}
    return [curly[letter][i in opening] if letter in curly else letter for i, letter in enumerate(text)]


WAYS: dict[str, Way] = {
    "As it is": list,
    "Wrapped at 72 columns": wrap,
    "Wrapped at 40": partial(wrap, width=40),
    "Wrapped, with CRLF": partial(wrap, newline="\r\n"),
    "Wrapped, with words broken at a hyphen": partial(wrap, hyphenate=True),
    "Paragraphs joined": replace(r"\n", " "),
    "A tab for each space": replace(" ", "\t"),
    "Doubled spaces": replace(" ", "  "),
    "No-break spaces": replace(" ", "\xa0"),
    "Curly quotes": curl,
    "Soft hyphens": replace(r"(?<=[a-z]{2})[aeiou](?=[a-z]{3})", "\\g<0>\xad"),
    "Capitals": lambda text: [letter.upper() for letter in text],
}


def lay_out(record: Record, way: Way) -> Record:
    """The record of the text that `way` makes. Its spans hold the same words."""
    data, pieces = record.to_dict(), way(record.text)
    starts = [0, *accumulate(map(len, pieces))]
    for entry in entries(data):
        for key in entry.keys() & set(OFFSET_KEYS):
            entry[key] = starts[entry[key] - 1] + 1 if key == "end" else starts[entry[key]]
        entry.pop("text", None)
        if "mention" in entry:
            entry.pop("value", None)
    return Record.from_dict(data | {"text": "".join(pieces)})


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("gold", nargs="?", default="assets/theft-en/test.jsonl")
    args = parser.parse_args(argv)
    nlp, records = spacy.load(args.model), list(read_records(args.gold))
    print("| Layout, from raw text | link_f1 | fact_f1 |\n|---|---|---|")
    for name, way in WAYS.items():
        gold = [lay_out(record, way) for record in records]
        if way is list or any(new.text != old.text for new, old in zip(gold, records)):
            scores = score_records(gold, parse_records(nlp, gold))
            print(f"| {name} | {scores['link_f1']:.1f} | {scores['fact_f1']:.1f} |", flush=True)


if __name__ == "__main__":
    main()
