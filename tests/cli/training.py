"""Run `oonp train` on the toy corpus, with tiny networks."""

import spacy
from thinc.api import Config

from spacy_oonp import write_records
from tests.components.samples import LANG, oonp, write_schema
from tests.reading.samples import THEFT_YAML, thefts

GIVEN = ("--given", "mentions,events")


def tiny_config(options, finders):
    """Tiny networks and small batches, at a learning rate to match.

    `finders` names the components that share an encoder. A pipeline ignores the settings of those that it lacks.
    """
    config = {"corpora": {"train": {"swapped_copies": 0}}, "training": {"batcher": {"size": 4}}}
    if "--start-from" in options:  # it brings its own networks
        return Config(config)
    config["training"] |= {"dropout": 0.1, "optimizer": {"learn_rate": 0.02}}
    embeddings = {"width": 32, "rows": 512}
    shared = {"tok2vec": {"width": 32, "tok2vec": embeddings}}
    reader = {"width": 32, "hidden_width": 32, "tok2vec": embeddings} | ({"context": shared} if finders else {})
    config["components"] = {name: {"model": {"width": 32, "tok2vec": shared}} for name in finders}
    config["components"]["oonp"] = {"model": reader}
    return Config(config)


def command(folder, *options, steps=2, records=None, schema=THEFT_YAML, finders=None, tiny=True):
    """The arguments that train on these records, in `folder`."""
    write_records(folder / "train.jsonl", thefts(32) if records is None else records)
    write_records(folder / "dev.jsonl", thefts(4, seed=1) if records is None else records[:4])
    if finders is None:
        finds_mentions = "--base" not in options and not {"mentions", "mentions,events"} & set(options)
        finders = ("ner", "spancat", "triggers", "oonp_events") if finds_mentions else ()
    tiny_config(options, finders).to_disk(folder / "tiny.cfg")
    return [
        *("train", folder / "train.jsonl", "--dev", folder / "dev.jsonl", "--output", folder / "out"),
        *(("--schema", write_schema(folder, schema)) if schema else ()),
        *(() if "--base" in options or "--lang" in options else ("--lang", LANG)),
        *(("--config", folder / "tiny.cfg") if tiny else ()),
        *("--training.max_steps", steps, "--training.eval_frequency", steps, *options),
    ]


def train(folder, *options, **settings):
    result = oonp(*command(folder, *options, **settings))
    assert result.exit_code == 0, result.output
    (folder / "schema.yml").unlink(missing_ok=True)
    return spacy.load(folder / "out" / "model-last")
