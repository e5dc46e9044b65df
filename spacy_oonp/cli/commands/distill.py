import gc
from pathlib import Path
from typing import Annotated

import typer

from ...errors import TrainingError
from ...outputs import check_outputs, kinds, staged_checkpoints, write_text
from ..options import SOME_FAILED, Code, Encoding, IdColumn, InputFormat, Sheet, TextColumn
from ..pretrained_options import Vectors
from ..training import read_overrides, run_training

_SHOWN = ("order_acc", "link_f1", "fact_f1", "ont_acc", "change_f1", "conll_f1")


def distill(
    context: typer.Context,
    teacher: Annotated[str, typer.Argument(help="An accurate pipeline: its folder or package name.")],
    texts: Annotated[Path, typer.Argument(help="Bare texts, in any form that `oonp parse` reads.")],
    dev: Annotated[Path, typer.Option(help="Gold records that choose the best checkpoint, and score both pipelines.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for model-best and the teacher's records.")
    ],
    train: Annotated[Path | None, typer.Option(help="Gold records to learn from as well.")] = None,
    vectors: Vectors = None,
    code: Code = None,
    format: InputFormat = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Train a small pipeline on a teacher's reading of texts. Further options override the config, as in `train`."""
    from spacy.cli._util import import_code, show_validation_error
    from wasabi import table

    from ...inputs import Inputs
    from ...running.parsing import find_reader, load_pipeline
    from ...training.distilling import label_texts, measure
    from ...training.gold_files import read_held_out, read_training
    from ...training.pretrained import check_vectors
    from ...training.recipe import make_config

    import_code(code)
    overrides = read_overrides("distill", context.args)
    labelled, schema_file = output / "teacher.jsonl", output / "teacher.yml"
    inputs = Inputs(
        texts,
        output=labelled,
        format=format,
        encoding=encoding,
        text_column=text_column,
        id_column=id_column,
        sheet=sheet,
    )
    sources = [teacher, *inputs.files, dev, train, vectors, code]
    check_outputs((labelled, kinds.RECORDS), (schema_file, kinds.SCHEMA), inputs=sources)
    nlp = load_pipeline(teacher)
    reader, lang = find_reader(nlp), nlp.lang
    if not reader.cfg["is_trained"] or not (schema := reader.schema):
        raise TrainingError(f"{teacher}: its reader is untrained, so it has nothing to teach. Train it first.")
    if reader.cfg["reading"]["given_classes"]:
        raise TrainingError(f"{teacher}: it needs given objects, so it cannot read bare texts. Train one without them.")
    if vectors:
        check_vectors(vectors, lang)
    held_out = [record for record in read_held_out(dev, schema) if record.objects is not None]
    if not any(record.objects for record in held_out):
        raise TrainingError(f"{dev}: none of its records has gold 'objects'. Use annotated records.")
    gold = read_training(train, schema) if train else []
    overrides = {"components.oonp.rules": nlp.get_pipe_config(reader.name)["rules"]} | overrides
    anchors, results = reader.sources.anchors, {"Teacher": measure(nlp, held_out)}
    del nlp, reader
    gc.collect()  # one copy of the teacher in memory is enough

    with staged_checkpoints(output, inputs=sources) as folder:
        counts = label_texts(teacher, inputs, labelled, gold=[*held_out, *gold])
        gc.collect()
        typer.echo(
            f"The teacher read {counts['read']:,} texts, and left out {counts['gold']:,} that have gold records."
        )
        write_text(schema_file, schema.to_yaml(), kinds.SCHEMA)
        with show_validation_error(hint_fill=False):
            config = make_config(
                train or [],
                dev,
                stream=labelled,
                overrides=overrides,
                lang=lang,
                schema=schema_file,
                vectors=vectors,
                anchors=anchors,
            )
        run_training(config, folder)
    results["Student"] = measure(load_pipeline(output / "model-best"), held_out)
    shown = [name for name in _SHOWN if name in results["Teacher"]]
    rows = [(who, *(f"{s.get(name, 0):.1f}" for name in shown), f"{s['speed']:,.0f}") for who, s in results.items()]
    typer.echo(table(rows, header=("On dev, from raw text", *shown, "Tokens/s on one thread"), divider=True))
    typer.echo(f"The student is {output / 'model-best'}")
    if counts["failed"]:
        typer.secho(f"Error: {counts['failed']:,} text(s) could not be read. They are named above.", fg="red", err=True)
        raise typer.Exit(SOME_FAILED)
