"""How well scores predict being right: python -m project.benchmarks.calibration GOLD PREDICTED"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

from spacy_oonp import OonpError, read_records
from spacy_oonp.evaluation.calibration import Outcome, fact_outcomes

KINDS = {"object": "Objects", "event": "Events", "property": "Properties", "link": "Links", "change": "Changes"}
THRESHOLDS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
BINS = 10


def calibration_error(outcomes: list[Outcome]) -> float:
    """The gap between mean score and precision in bins of equal width, weighted by the bins' sizes."""
    gaps: dict[int, float] = defaultdict(float)
    for score, right in outcomes:
        gaps[min(int(score * BINS), BINS - 1)] += score - right
    return sum(map(abs, gaps.values())) / len(outcomes)


def percent(part: float, whole: int) -> str:
    return f"{100 * part / whole:.1f}" if whole else "n/a"


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def report(outcomes: dict[str, list[Outcome]], support: dict[str, int]) -> str:
    summary, coverage = [], []
    for kind, found in outcomes.items():
        if not found:
            continue
        scores, rights = map(sum, zip(*found))
        shares = [percent(scores, len(found)), percent(rights, len(found))]
        summary.append([KINDS[kind], str(len(found)), *shares, f"{calibration_error(found):.3f}"])
        for threshold in THRESHOLDS:
            kept = [right for score, right in found if score >= threshold]
            shares = [percent(len(kept), len(found)), percent(sum(kept), len(kept)), percent(sum(kept), support[kind])]
            coverage.append([KINDS[kind], f"{threshold:.2f}", *shares])
    if not summary:
        raise OonpError("No predicted fact belongs to a gold record. Check that the two files share their ids.")
    return "\n\n".join(
        [
            markdown(["Kind", "Predicted", "Mean score %", "Precision %", "Expected calibration error"], summary),
            markdown(["Kind", "Score at least", "Coverage %", "Precision %", "Recall %"], coverage),
        ]
    )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("predicted", type=Path, help="the output of oonp parse for the same documents")
    parser.add_argument("--overlap", action="store_true", help="a span stands for the gold one that it overlaps most")
    args = parser.parse_args(argv)
    try:
        print(report(*fact_outcomes(read_records(args.gold), read_records(args.predicted), overlap=args.overlap)))
    except OonpError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
