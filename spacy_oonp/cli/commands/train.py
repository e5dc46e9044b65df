from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from ...errors import OonpError
from ...outputs import staged_checkpoints
from ..options import Code, Given, GpuId
from ..pretrained_options import Encoder, EncoderLayers, FreezeEncoder, TuneLayers, Vectors
from ..training import read_overrides, run_training


def train(
    context: typer.Context,
    data: Annotated[
        Path,
        typer.Argument(metavar="TRAIN", help="Gold records: JSON Lines, .spacy or a folder. Name several if you like."),
    ],
    dev: Annotated[Path, typer.Option(help="Gold records that choose the best checkpoint.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for model-best and its config.")],
    schema: Annotated[Path | None, typer.Option(help="The schema. Without one, it is drafted from the data.")] = None,
    lang: Annotated[str | None, typer.Option(help="The language code. With --base, that pipeline's.")] = None,
    given: Given = "",
    objective: Annotated[
        str | None,
        typer.Option(
            help="supervised, reinforce or hybrid. "
            "The default is supervised, or hybrid where weak records have mentions or links that change."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    base: Annotated[str | None, typer.Option(help="A pipeline whose NER is kept, frozen.")] = None,
    start_from: Annotated[str | None, typer.Option(help="A trained pipeline to go on from.")] = None,
    vectors: Vectors = None,
    encoder: Encoder = None,
    freeze_encoder: FreezeEncoder = False,
    encoder_layers: EncoderLayers = None,
    tune_layers: TuneLayers = None,
    encoder_cache: Annotated[
        Path | None, typer.Option(help="The folder for encoded training texts. Default: your cache folder.")
    ] = None,
    config: Annotated[
        list[Path] | None, typer.Option(exists=True, dir_okay=False, help="A partial config, laid over the defaults.")
    ] = None,
    code: Code = None,
    gpu_id: GpuId = -1,
) -> None:
    """Train a pipeline. Further options override the config as in `spacy train`: --training.max_steps 500."""
    typer.echo("Loading the libraries, and reading the records.")
    from spacy.cli._util import import_code, show_validation_error
    from thinc.compat import has_gpu

    from ...training.recipe import make_config

    import_code(code)
    further = list(takewhile(lambda argument: not argument.startswith("-"), context.args))
    overrides = read_overrides("train", context.args[len(further) :])
    if gpu_id >= 0 and not has_gpu:
        raise OonpError(f"--gpu-id {gpu_id}: thinc finds no GPU. Install CuPy and a CUDA build of torch, or omit it.")
    with show_validation_error(hint_fill=False):
        filled = make_config(
            [data, *further] if further else data,
            dev,
            lang=lang,
            schema=schema,
            given=given,
            objective=objective,
            seed=seed,
            base=base,
            encoder=encoder,
            freeze_encoder=freeze_encoder,
            encoder_layers=encoder_layers,
            tune_layers=tune_layers,
            encoder_cache=encoder_cache,
            vectors=vectors,
            start_from=start_from,
            extra=config or (),
            overrides=overrides,
        )
    with staged_checkpoints(
        output, inputs=[data, *further, dev, schema, base, vectors, encoder, code, *(config or ())]
    ) as folder:
        run_training(filled, folder, gpu_id=gpu_id)
    typer.echo(f"The best checkpoint is {output / 'model-best'}")
