"""The component factories. spaCy loads this module for every Language, so it imports the rest only when asked."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from spacy.language import Language
from spacy.pipeline import Pipe
from thinc.api import Model

from .. import storage
from ..configs import component_defaults

SCORE_WEIGHTS: dict[str, float | None] = {
    "oonp_order_acc": 0.0,
    "oonp_link_f1": 0.5,
    "oonp_fact_f1": 0.5,
    "oonp_ont_acc": 0.0,
}

storage.register_extension()


@Language.factory(
    "oonp",
    assigns=["doc._.ontology"],
    default_config=component_defaults("oonp"),
    default_score_weights=SCORE_WEIGHTS,
)
def make_reader(
    nlp: Language,
    name: str,
    model: Model,
    schema: str | Path | None,
    spans: list[str],
    label_map: dict[str, str],
    group_mentions_by_id: bool | None,
    clusters_key: str | None,
    events_key: str,
    group_events_by_id: bool,
    anchors: Literal["triggers", "passages", "tagged_sentences", "sentences"] | None,
    rules: list[str],
    actions: bool,
    span_noise: float,
    upstream_rate: float,
    normalize_layout: bool | None,
    objective: Any,
    scorer: Callable | None,
) -> Pipe:
    from .lexicon import lexicon_of
    from .reader import Reader
    from .sources import Sources

    return Reader(
        nlp.vocab,
        model,
        name,
        schema=schema,
        sources=Sources(
            tuple(spans), events_key, group_events_by_id, anchors, label_map, clusters_key, group_mentions_by_id
        ),
        lexicon=lexicon_of(nlp.Defaults),
        rules=rules,
        actions=actions,
        span_noise=span_noise,
        upstream_rate=upstream_rate,
        normalize_layout=normalize_layout,
        objective=objective,
        scorer=scorer,
    ).belonging_to(nlp)


@Language.factory(
    "oonp_events",
    assigns=["doc.spans"],
    default_config=component_defaults("oonp_events"),
    default_score_weights={"oonp_events_f": 0.0},
)
def make_event_finder(
    nlp: Language,
    name: str,
    model: Model,
    mode: Literal["trained", "sentences", "paragraph", "pattern"],
    pattern: str,
    spans_key: str,
    normalize_layout: bool | None,
) -> Pipe:
    from .event_splitter import PARAGRAPH, EventSplitter
    from .event_tagger import EventTagger
    from .sentence_tagger import SentenceTagger

    if tagger := {"trained": EventTagger, "sentences": SentenceTagger}.get(mode):
        return tagger(nlp.vocab, model, name, spans_key=spans_key, normalize_layout=normalize_layout).belonging_to(nlp)
    return EventSplitter(name, PARAGRAPH if mode == "paragraph" else pattern, spans_key=spans_key)


@Language.factory("oonp_spans", assigns=["doc.ents", "doc.spans"], default_config=component_defaults("oonp_spans"))
def make_span_finder(
    nlp: Language, name: str, model: Model, spans_key: str, threshold: float, normalize_layout: bool | None
) -> Pipe:
    from .span_finder import SpanFinder

    return SpanFinder(
        nlp.vocab, model, name, spans_key=spans_key, threshold=threshold, normalize_layout=normalize_layout
    ).belonging_to(nlp)


@Language.factory("oonp_encoder", default_config={"model_name": None, "layers": None, "tune_layers": 0})
def make_encoder(nlp: Language, name: str, model_name: str | None, layers: int | None, tune_layers: int) -> Pipe:
    from .encoder import Encoder

    return Encoder(nlp.vocab, name, model_name=model_name, layers=layers, tune_layers=tune_layers).belonging_to(nlp)
