"""The options for pretrained knowledge, which `train` and `init` share."""

from typing import Annotated

import typer

Vectors = Annotated[str | None, typer.Option(help="A spaCy pipeline whose word vectors are used.")]
Encoder = Annotated[str | None, typer.Option(help="A Hugging Face model to encode the text with.")]
FreezeEncoder = Annotated[
    bool, typer.Option("--freeze-encoder", help="Leave the encoder's weights as they are, which trains faster.")
]
EncoderLayers = Annotated[int | None, typer.Option(min=1, help="Keep only the encoder's first layers, for speed.")]
TuneLayers = Annotated[
    int | None, typer.Option(min=1, help="Without --freeze-encoder, how many of its top layers learn. Default: 3.")
]
