"""The encoders that the settings call for."""

from collections.abc import Sequence

import numpy as np

from refscout.models.encoders import Rhcnn, TextEncoder, Transformer
from refscout.models.pack import SHIPPED, Pack
from refscout.settings.models import ModelSettings


class TextModels:
    def __init__(self, pack: Pack, encoder: Pack | None = None, try_cuda: bool = True) -> None:
        self.pack = pack
        # Venues are ranked in the space of the pack's own encoder, whichever reads the library.
        self.venue_encoder = Transformer(pack, try_cuda)
        self.library_encoder = Transformer(encoder, try_cuda) if encoder else self.venue_encoder
        self.encoders: list[TextEncoder] = [self.library_encoder, Rhcnn(pack, try_cuda)]

    @classmethod
    def from_settings(cls, settings: ModelSettings) -> "TextModels":
        pack = Pack.open((settings.pack or SHIPPED).expanduser())
        encoder = Pack.open(settings.encoder.expanduser()) if settings.encoder else None
        return cls(pack, encoder, try_cuda=settings.device == "auto")

    def encode(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """The `embedding`, `venue` and `rhcnn` views of one text or more."""
        return {
            view: vectors
            for encoder in self.encoders
            for view, vectors in encoder.encode(texts).items()
        }
