"""`oonp evaluate`: score a pipeline against gold records."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from ...errors import RecordError
from ...outputs import check_outputs, kinds, write_text
from ..options import Code, Given
from ..printing import one_line

HEADLINES = (
    *("order_acc", "fact_f1", "link_f1", "ont_acc", "ont_acc_95", "step_f1", "mdp_acc"),
    *("change_p", "change_r", "change_f1"),
    *("conll_f1", "muc_f1", "b_cubed_f1", "ceaf_e_f1", "mention_f1"),
)


def evaluate(
    model: Annotated[str, typer.Argument(help="A trained pipeline: its folder or package name.")],
    gold: Annotated[Path, typer.Argument(help="Gold records: JSON Lines or .spacy.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the scores here, as JSON.")] = None,
    given: Given = "",
    overlap: Annotated[bool, typer.Option("--overlap", help="Match spans by overlap, not exactly.")] = False,
    report: Annotated[Path | None, typer.Option(help="Write a page that sets gold beside prediction.")] = None,
    predictions: Annotated[Path | None, typer.Option(help="Write the predicted records here.")] = None,
    code: Code = None,
) -> None:
    """Score a pipeline against gold records, in percent."""
    from spacy.cli._util import import_code
    from tqdm import tqdm

    from ...components.given import check_given
    from ...evaluation.breakdown import describe_given, score_changes
    from ...evaluation.commonest import score_commonest
    from ...evaluation.intervals import count_by_document, interval
    from ...evaluation.metrics import Comparison, score_comparisons
    from ...ontology.records import Record
    from ...ontology.records.files import write_records
    from ...ontology.records.provenance import labeller
    from ...running.parsing import find_reader, load_pipeline, parse_records
    from ...training.gold_files import read_held_out

    check_outputs((output, kinds.SCORES), (report, kinds.PAGE), (predictions, kinds.PREDICTIONS), inputs=[gold, code])
    import_code(code)
    stages = check_given(given)
    nlp = load_pipeline(model)
    schema = find_reader(nlp).schema
    records = read_held_out(gold, schema)
    if unlabelled := [record.id for record in records if record.objects is None]:
        raise RecordError(f"{gold}: record {unlabelled[0]!r} has no gold 'objects'. Add them, or use `oonp parse`.")
    if not records:
        raise RecordError(f"{gold}: there are no records in it. Check the path.")
    parsed = list(
        tqdm(parse_records(nlp, records, given=stages), total=len(records), unit="doc", leave=False, disable=None)
    )
    pairs = list(zip(records, map(Record.from_dict, parsed)))
    comparisons = [Comparison(*pair, overlap=overlap, schema=schema) for pair in pairs]
    scores = score_comparisons(comparisons)
    counts = count_by_document(comparisons)
    scores["intervals"] = {name: interval(counts[name]) for name in counts if name in scores}
    scores["commonest"] = score_commonest(comparisons)
    if "change_f1" in scores:
        scores["changes"] = score_changes(comparisons)
    if "objects" in stages:
        scores["given_facts"] = describe_given(comparisons)
    sources = {stage: "given" if stage in stages else "predicted" for stage in ("mentions", "events", "objects")}
    _print_scores(scores, sources)
    if labellers := Counter(filter(None, map(labeller, records))):
        sources["agreement_with"] = ", ".join(map(str, labellers))
        typer.echo(
            f"{labellers.total():,} of the gold records are model-labelled, so these figures are agreement with "
            f"{one_line(sources['agreement_with'])}, not accuracy."
        )
    if output:
        write_text(output, json.dumps(scores | sources, indent=2, ensure_ascii=False) + "\n", kinds.SCORES)
    if predictions:
        write_records(predictions, parsed, keep_old=True)
    if report:
        from ...viewer import render_report

        write_text(report, render_report(pairs, overlap=overlap, schema=schema, given=stages), kinds.PAGE)


def _print_scores(scores: dict[str, Any], sources: dict[str, str]) -> None:
    from wasabi import table

    given = scores.get("given_facts", {}).get("per_type", {})
    rows = []
    for kind, types in (*scores["per_type"].items(), ("change", scores.get("changes", {}))):
        for name, row in types.items():
            always = scores["commonest"].get(name) if kind == "property" else None
            baseline = (f"{always['f1']:.1f}", one_line(always["value"])[:30]) if always else ("", "")
            figures = (f"{row[key]:.1f}" for key in ("p", "r", "f1"))
            note = f" ({given[name]:,} given)" if name in given and kind in ("object", "property") else ""
            rows.append((kind, one_line(name) + note, *figures, row["support"], *baseline))
    header = ("", "type", "P", "R", "F1", "gold", "F1 if always", "the commonest value")
    width = len(header) if scores["commonest"] else -2
    text = table(
        [row[:width] for row in rows], header=header[:width], divider=True, aligns=[*"llrrrrrl"][:width], max_col=80
    )
    typer.echo("\n".join(line.rstrip() for line in text.splitlines()) + "\n")
    properties = scores["per_type"]["property"]
    predicted = {name: always for name, always in scores["commonest"].items() if name not in given}
    if unlearnt := [name for name, always in predicted.items() if properties[name]["f1"] <= always["f1"]]:
        typer.echo(f"No better than always giving the commonest value: {one_line(', '.join(unlearnt))}")
    stages = ", ".join(f"{stage} {source}" for stage, source in sources.items())
    typer.echo(f"{scores['docs']} documents; {stages}")
    for name in HEADLINES:
        if name in scores:
            ends = scores["intervals"].get(name)
            beside = f"   95% interval {ends[0]:.1f} to {ends[1]:.1f}" if ends else ""
            typer.echo(f"{name:<11}{scores[name]:>7.2f}{beside}")
    if given:
        count, without = (scores["given_facts"][key] for key in ("count", "fact_f1_without"))
        rest = "" if without is None else f" Without them, fact_f1 is {without:.2f}."
        typer.echo(f"fact_f1 and ont_acc include {count:,} facts that were given, and not predicted.{rest}")
