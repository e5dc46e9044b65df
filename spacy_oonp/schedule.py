"""Size the batches and the number of updates to the corpus."""

from dataclasses import dataclass
from math import ceil, sqrt

MAX_COPIES = 6, 2500  # of each record and in all; copies stay in memory, and a large corpus has little need of them
ENCODED_COPIES = 2, 150_000  # where an encoder has to read them: of each record, and their words in all
USUAL_RECORDS = 400  # the numbers of updates below are for a corpus of this size
STEP_FACTORS = 2 / 3, 3  # the least and the most that they are multiplied by
CONTINUED_SHARE = 0.3  # of the updates, where training goes on from an earlier pipeline
PART_WORDS = 4000  # a longer text is trained on in parts
BATCH_TEXTS = 8
BATCH_MENTIONS = 320  # a batch of dense texts is cut to about this many, or to two texts,
DENSE_WORDS = 3000  # or to one where two would have more words than this
BATCH_WORDS = 10_000  # a batch of long texts is cut to about this many
PREDICTED_WORDS = 60_000  # in a batch of `nlp.pipe`
HELD_WORDS = 1_000_000  # with more than this, copies included, each example is made when it is needed


@dataclass(frozen=True, kw_only=True)
class Schedule:
    max_steps: int
    eval_frequency: int
    patience: int
    batch_size: int
    swapped_copies: int
    is_lazy: bool
    docs_at_once: int  # in prediction


def plan_schedule(
    n_records: int,
    mentions: float,
    words: float = 1,
    *,
    objective: str = "supervised",
    finds_mentions: bool = False,
    locates: bool = False,
    is_encoded: bool = False,
    is_tuned: bool = False,
    is_continued: bool = False,
    is_streamed: bool = False,
    has_base: bool = False,
    parts_of_text: float = 1,
) -> Schedule:
    """`mentions` and `words` are the mean numbers in a record. Each part of a long text counts as a record."""
    # Networks that read an encoder, or learn from values, start to overfit sooner.
    overfits_soon = locates or is_encoded
    steps = 1400 if finds_mentions and not overfits_soon else 1000
    factor = min(max(sqrt(n_records / USUAL_RECORDS), STEP_FACTORS[0]), STEP_FACTORS[1])
    if objective == "reinforce":
        counts = [steps, 25, 250]
    else:
        counts = [round(count * factor / 10) * 10 for count in (steps, 200, 600)]
    if is_continued:
        counts = [round(count * CONTINUED_SHARE) for count in counts]

    fitting = int(min(BATCH_MENTIONS / max(mentions, 1), BATCH_WORDS / max(words, 1)))
    size = min(BATCH_TEXTS, max(fitting, 2 if 2 * words <= DENSE_WORDS else 1))
    if is_streamed and (one_pass := n_records // size) > counts[0]:  # every text is learnt from at least once
        counts = [count * one_pass // counts[0] for count in counts]
    copies = min(MAX_COPIES[0], MAX_COPIES[1] * size // BATCH_TEXTS // n_records)
    if is_tuned:  # each text takes several times as long, and the number of updates matters more
        size = ceil(size / 2)
    if is_encoded:
        copies = min(copies, ENCODED_COPIES[0], int(ENCODED_COPIES[1] / max(n_records * words, 1)))
    held_copies = int(HELD_WORDS / max(n_records * words, 1)) - 1
    if is_encoded or has_base:  # copies are then made only once, since reading them is slow
        copies = min(copies, max(held_copies, 0))
    return Schedule(
        max_steps=counts[0],
        eval_frequency=counts[1],
        patience=counts[2],
        batch_size=size,
        swapped_copies=0 if objective == "reinforce" else copies,
        is_lazy=is_streamed or (copies > held_copies and not has_base),
        # Each Doc of a batch holds its vectors, and those of an encoder are wide.
        docs_at_once=min(64 if is_encoded else 256, max(int(PREDICTED_WORDS / max(words * parts_of_text, 1)), 1)),
    )
