"""Whether coreference clusters help the roles of theft-en: python -m project.benchmarks.clusters LITBANK THEFT

The first pipeline finds the clusters of people in the raw test texts. The second reads those texts without them, and
then with them. It was trained without any.
"""

import argparse
from pathlib import Path

import spacy

from spacy_oonp import read_records, score_records

from .speed import CORPUS

KEY = "coref"


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("litbank", type=Path)
    parser.add_argument("theft", type=Path)
    args = parser.parse_args(argv)
    gold = list(read_records(CORPUS / "test.jsonl"))
    texts = [record.text for record in gold]
    people = [doc._.ontology.objects("PER") for doc in spacy.load(args.litbank).pipe(texts)]
    nlp = spacy.load(args.theft, config={"components.oonp.clusters_key": KEY})
    print("| Clusters | link_f1 | fact_f1 |\n|---|---|---|")
    for name, clusters in (("None", people[:0]), ("From LitBank", people)):
        docs = list(map(nlp.make_doc, texts))
        for doc, found in zip(docs, clusters):
            for number, person in enumerate(person for person in found if len(person.mentions) > 1):
                doc.spans[f"{KEY}_{number}"] = [mention.to_span(doc) for mention in person.mentions]
        scores = score_records(gold, [doc._.ontology | {"id": record.id} for doc, record in zip(nlp.pipe(docs), gold)])
        print(f"| {name} | {scores['link_f1']:.1f} | {scores['fact_f1']:.1f} |")


if __name__ == "__main__":
    main()
