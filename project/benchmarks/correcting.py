"""What the loop of correction gains on theft-en, from raw text: python -m project.benchmarks.correcting PART

The gold records stand in for a person's corrections.
"""

import argparse
import json
import random
import statistics
from pathlib import Path

from project.benchmarks.run import oonp
from spacy_oonp import Record, Schema, least_certain, read_records, score_records, write_records
from spacy_oonp.evaluation.metrics import Comparison
from spacy_oonp.ontology.records import LinkRecord

CORPUS = Path("assets/theft-en")
FIRST, ROUNDS, BATCH = 40, 3, 20
NEW_LINK = "taken_from"


def train(records: list[Record], folder: Path, *options: object, corpus: Path = CORPUS) -> float:
    """Gives the minutes that it took."""
    write_records(folder / "train.jsonl", records)
    data = folder / "train.jsonl", "--dev", corpus / "dev.jsonl", "--schema", corpus / "schema.yml", "--lang", "en"
    return oonp("train", *data, "--output", folder, *options, log=folder / "log.txt")["minutes"]


def parse(model: Path, records: list[Record], folder: Path) -> list[Record]:
    write_records(folder / "texts.jsonl", ({"id": record.id, "text": record.text} for record in records))
    oonp("parse", model, folder / "texts.jsonl", "-o", folder / "parsed.jsonl", "--overwrite", log=folder / "log.txt")
    return list(read_records(folder / "parsed.jsonl"))


def curves(output: Path, seed: int) -> dict[str, list[float]]:
    """Fact F1 after each round, which goes on from the pipeline of the round before."""
    pool, test = (list(read_records(CORPUS / f"{split}.jsonl")) for split in ("train", "test"))
    random.Random(seed).shuffle(pool)
    train(pool[:FIRST], start := output / str(seed) / "first", "--seed", seed)
    first_score = score_records(test, parse(start / "model-best", test, start))["fact_f1"]
    found = {}
    for way in ("review", "random"):
        chosen, rest, folder, found[way] = pool[:FIRST], pool[FIRST:], start, [first_score]
        for round in range(ROUNDS):
            model, folder = folder / "model-best", output / str(seed) / f"{way}-{round}"
            if way == "review":
                ids = {doubt.ontology["id"] for doubt in least_certain(parse(model, rest, folder), BATCH)}
                rest = sorted(rest, key=lambda record: record.id not in ids)
            chosen, rest = chosen + rest[:BATCH], rest[BATCH:]
            train(chosen, folder, "--seed", seed, "--start-from", model)
            found[way].append(score_records(test, parse(folder / "model-best", test, folder))["fact_f1"])
    return found


def short_runs(model: Path, output: Path) -> dict[str, list[float]]:
    """Link F1 and fact F1 after going on for a few updates, on ten records."""
    few, test = list(read_records(CORPUS / "train.jsonl"))[:10], list(read_records(CORPUS / "test.jsonl"))
    schema = Schema.from_file(CORPUS / "schema.yml").to_dict()
    schema["links"][NEW_LINK] = {"source": "Item", "target": "Person"}
    output.mkdir(parents=True, exist_ok=True)
    (grown := output / "grown.yml").write_text(Schema.from_dict(schema).to_yaml(), encoding="utf-8")
    models = {"before": model}
    runs: dict[str, list[object]] = {"20-updates": [20], "1-update-grown": [1, "--schema", grown]}
    for name, options in runs.items():
        train(few, output / name, "--start-from", model, "--training.max_steps", *options)
        models[name] = output / name / "model-best"
    scores = {name: score_records(test, parse(path, test, output)) for name, path in models.items()}
    return {name: [found["link_f1"], found["fact_f1"]] for name, found in scores.items()}


def missed(model: Path, output: Path) -> dict[str, int]:
    """The gold facts that the pipeline missed in the test split, and in a quarter of it."""
    test = list(read_records(CORPUS / "test.jsonl"))
    parsed, quarter = parse(model, test, output), len(test) // 4
    facts = {gold.id: Comparison(gold, found).facts() for gold, found in zip(test, parsed)}
    parts = {
        "all": list(facts),
        "review": [doubt.ontology["id"] for doubt in least_certain(parsed, quarter)],
        "longest": [record.id for record in sorted(test, key=lambda record: -len(record.text))[:quarter]],
    }
    return {name: sum(len(facts[id][0] - facts[id][1]) for id in ids) for name, ids in parts.items()}


def with_new_link(record: Record) -> Record:
    """From each stolen item to the victims of its event."""
    links = record.links or []
    pairs = {
        (item.source, person.source): None
        for item in links
        for person in links
        if (item.type, person.type, item.target) == ("stolen", "victim", person.target)
    }
    added = [LinkRecord(type=NEW_LINK, source=source, target=target) for source, target in pairs]
    return record.model_copy(update={"links": links + added})


def new_link(model: Path, output: Path) -> dict[str, dict[str, float]]:
    """Going on from `model` under a schema with one more link, beside starting again."""
    schema = Schema.from_file(CORPUS / "schema.yml").to_dict()
    schema["links"][NEW_LINK] = {"source": ["Item"], "target": ["Person"]}
    splits = {
        name: list(map(with_new_link, read_records(CORPUS / f"{name}.jsonl"))) for name in ("train", "dev", "test")
    }
    write_records(output / "dev.jsonl", splits["dev"])
    (output / "schema.yml").write_text(Schema.from_dict(schema).to_yaml(), encoding="utf-8")
    old, found = list(read_records(CORPUS / "test.jsonl")), {}
    for name, options in {"before": None, "going on": ["--start-from", model], "starting again": []}.items():
        folder = output / name.replace(" ", "-")
        minutes = 0.0 if options is None else train(splits["train"], folder, *options, corpus=output)
        parsed = parse(model if options is None else folder / "model-best", old, folder)
        kept = [
            r.model_copy(update={"links": [link for link in r.links or () if link.type != NEW_LINK]}) for r in parsed
        ]
        new_f1 = score_records(splits["test"], parsed)["per_type"]["link"][NEW_LINK]["f1"]
        found[name] = {"old facts": score_records(old, kept)["fact_f1"], "new link": new_f1, "minutes": minutes}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = {"missed": missed, "new-link": new_link, "short-runs": short_runs}
    parser.add_argument("part", choices=["curves", *parts])
    parser.add_argument("--model", type=Path, default=Path("training/model-best"))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--output", type=Path, default=Path("training/benchmarks/correcting"))
    args = parser.parse_args()
    if args.part != "curves":
        print(json.dumps(parts[args.part](args.model, args.output / args.part)))
        return
    runs = [curves(args.output, seed) for seed in args.seeds]
    means = {way: [round(statistics.mean(scores), 2) for scores in zip(*(run[way] for run in runs))] for way in runs[0]}
    print(json.dumps({"seeds": runs, "mean": means}))


if __name__ == "__main__":
    main()
