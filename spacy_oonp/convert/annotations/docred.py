"""DocRED and Re-DocRED: tokenised sentences, clusters of mentions, and links between clusters."""

from itertools import accumulate
from pathlib import Path

from .annotated import AnnotatedSpan, AnnotatedText, Relation
from .json_items import Item, Label, read_items
from .report import Report


class _Mention(Item):
    sent_id: int
    pos: tuple[int, int]  # tokens of that sentence, end exclusive
    type: Label = ""
    name: str | None = None


class _Label(Item):
    h: int
    t: int
    r: Label
    evidence: list[int] = []  # sentences


class _Article(Item):
    title: str | None = None
    sents: list[list[str]]
    vertexSet: list[list[_Mention]]
    labels: list[_Label] | None = None  # absent from the blind test set


def read_docred(path: Path, report: Report) -> list[AnnotatedText]:
    return [
        _read_article(_Article.read(data, where, "DocRED"), where, report) for where, data in read_items(path, report)
    ]


def _read_article(article: _Article, where: str, report: Report) -> AnnotatedText:
    tokens = [token for sentence in article.sents for token in sentence]
    starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))
    firsts = list(accumulate(map(len, article.sents), initial=0))
    document = AnnotatedText(article.title, where, " ".join(tokens), meta=article.extra, counts_code_points=True)
    document.links_are_known = article.labels is not None
    clusters: dict[int, dict[str, int]] = {}  # the ids of each cluster's spans, with their sentences
    for cluster, mentions in enumerate(article.vertexSet):
        for number, mention in enumerate(mentions):
            id, at, (first, last) = f"vertexSet[{cluster}][{number}]", mention.sent_id, mention.pos
            if not (0 <= at < len(article.sents) and 0 <= first < last <= len(article.sents[at])):
                report.drop("spans outside their sentence", where, f"{id} {mention.name!r}")
                continue
            start, end = starts[firsts[at] + first], starts[firsts[at] + last] - 1
            found = document.text[start:end]
            if not found.strip():
                report.drop("spans that are blank or outside the text", where, f"{id} {mention.name!r}")
                continue
            if mention.name and "".join(mention.name.split()) != "".join(found.split()):
                report.note("names that differ from their tokens (tokens kept)", where, f"{mention.name!r}, {found!r}")
            document.spans.append(AnnotatedSpan(id, where, mention.type, [(start, end)], cluster=cluster))
            clusters.setdefault(cluster, {})[id] = at
    for label in article.labels or ():
        ends = [clusters.get(end, {f"vertexSet[{end}]": -1}) for end in (label.h, label.t)]
        evidence = [id for spans in ends for id, sentence in spans.items() if sentence in label.evidence]
        source, target = (next(iter(spans)) for spans in ends)
        document.relations.append(Relation(where, label.r, source, target, evidence=evidence))
    report.read.update(
        spans=sum(map(len, article.vertexSet)), clusters=len(article.vertexSet), relations=len(article.labels or ())
    )
    return document
