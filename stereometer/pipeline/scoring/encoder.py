"""Any sentence-transformers model, as a function from texts to vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from stereometer.config.scorer import ScorerSettings
from stereometer.errors import StereometerError, require_extra
from stereometer.pipeline.models import MAX_TOKENS
from stereometer.pipeline.scoring.polar import Encoder, Matrix


def load_encoder(settings: ScorerSettings, *, folder: Path, threads: int | None = None) -> Encoder:
    """It runs on a GPU where PyTorch finds one."""
    require_extra("sentence_transformers", extra="encoders", purpose="The paper's method")
    import torch
    from sentence_transformers import SentenceTransformer

    if threads:
        torch.set_num_threads(threads)
    try:
        model = SentenceTransformer(
            str(settings.encoder_folder(folder) or settings.encoder),
            revision=settings.revision,
            # In 16 bits, a vector would move with its batch-mates.
            model_kwargs={"dtype": torch.float32},
        )
    except Exception as error:  # The hub, the file formats and each architecture raise their own.
        cause = str(error).strip().partition("\n")[0]
        raise StereometerError(
            f"The encoder {settings.encoder!r} cannot be loaded: {cause}\nCheck the name and the "
            "network, or set scorer.method to 'polar' and scorer.model to a model's folder."
        ) from error
    model.max_seq_length = min(model.max_seq_length or MAX_TOKENS, MAX_TOKENS)
    network = model.transformers_model
    if network is not None and network.config.is_encoder_decoder and hasattr(network, "decoder"):
        # Such as BART, which would otherwise give its decoder's vectors.
        model[0].model = network.get_encoder()

    def encode(texts: Sequence[str]) -> Matrix:
        vectors = model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float64)

    return encode
