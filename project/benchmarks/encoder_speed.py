"""An encoder's whole pipeline beside that model alone: python -m project.benchmarks.encoder_speed MODEL

The model alone is a plain float32 pass through all its layers, with its tokenizer, 8 texts of like length at once.
Both run in turns on one thread, over the test texts of theft-en. Each figure is the best of several passes in CPU time.
"""

import argparse
from typing import Any
from unittest import mock

import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from transformers import AutoModel, AutoTokenizer

from spacy_oonp import Record, parse_records, read_records, score_records
from spacy_oonp.neural.encoder import torch_layers

from .speed import CORPUS, best_rates


def link_f1(nlp: Language, gold: list[Record]) -> float:
    return score_records(gold, parse_records(nlp, gold))["link_f1"]


def link_f1_in_float32(path: str, gold: list[Record]) -> float:
    nlp = spacy.load(path)
    encoder: Any = nlp.get_pipe("oonp_encoder")
    encoder.cfg["compact"] = False
    with mock.patch.object(torch_layers, "HAS_BFLOAT16", False):
        return link_f1(nlp, gold)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a pipeline trained with --encoder")
    parser.add_argument("--passes", type=int, default=2)
    args = parser.parse_args(argv)
    torch.set_num_threads(1)
    nlp, gold = spacy.load(args.model), list(read_records(CORPUS / "test.jsonl"))
    name = nlp.config["components"]["oonp_encoder"]["model_name"]
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()

    @torch.inference_mode()
    def forward(docs: list[Doc]) -> None:
        for texts in minibatch(sorted((doc.text for doc in docs), key=len), 8):
            model(**tokenizer(texts, padding=True, truncation=True, return_tensors="pt"))

    score, docs = link_f1(nlp, gold), [nlp.make_doc(record.text) for record in gold]
    ours, plain = best_rates([(lambda docs: list(nlp.pipe(docs)), docs), (forward, docs)], args.passes)
    encoder: Any = nlp.get_pipe("oonp_encoder")
    print(
        f"The encoder runs in {encoder.frozen_layers.precision}. This CPU has VNNI: {torch.cpu._is_vnni_supported()}."
    )
    print(
        f"| The whole pipeline, tokens/s | {name} alone | Ratio | link_f1 | link_f1 in float32 |\n" + "|---" * 5 + "|"
    )
    exact = link_f1_in_float32(args.model, gold)
    print(f"| {ours:,.0f} | {plain:,.0f} | {ours / plain:.1f} | {score:.1f} | {exact:.1f} |")


if __name__ == "__main__":
    main()
