"""Turn a document of LitBank's coreference layer into a record."""

from collections import Counter, defaultdict

from spacy_oonp import Record

Span = tuple[int, int]


def litbank_record(id: str, sentences: str, annotations: str) -> Record:
    """`sentences` has one on each line, with spaces between its tokens. `annotations` is the .ann file beside it.

    A mention that is in no chain, such as an apposition, is an object of its own. Each takes the label that is
    commonest in its object.
    """
    tokens, offsets, start = [], {}, 0
    for line, sentence in enumerate(sentences.split("\n")):
        for position, token in enumerate(filter(None, sentence.rstrip("\r").split(" "))):
            tokens.append(token)
            offsets[line, position] = start, start + len(token)
            start += len(token) + 1

    rows = [line.rstrip("\r").split("\t") for line in annotations.split("\n")]
    chains = {key: chain for _, key, chain in (row for row in rows if row[0] == "COREF")}
    found: dict[Span, tuple[str, str]] = {}
    for _, key, *place, _words, label, _kind in (row for row in rows if row[0] == "MENTION"):
        first_line, first, last_line, last = map(int, place)  # the last token is part of the mention
        found.setdefault((offsets[first_line, first][0], offsets[last_line, last][1]), (chains.get(key, key), label))

    spans = sorted(found)
    members: dict[str, list[int]] = defaultdict(list)
    for index, span in enumerate(spans):
        members[found[span][0]].append(index)
    labels = {
        chain: Counter(found[spans[index]][1] for index in indices).most_common(1)[0][0]
        for chain, indices in members.items()
    }
    mentions = [{"start": start, "end": end, "label": labels[found[start, end][0]]} for start, end in spans]
    objects = [{"id": f"o{i}", "type": labels[chain], "mentions": members[chain]} for i, chain in enumerate(members, 1)]
    return Record.from_dict(
        {"id": id, "text": " ".join(tokens), "mentions": mentions, "objects": objects, "links": []}, id
    )
