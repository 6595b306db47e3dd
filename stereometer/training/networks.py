"""The pretrained encoder that training starts from, cut down to fit in the package."""

import json
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import DebertaV2Config, DebertaV2Model

from stereometer.errors import StereometerError
from stereometer.pipeline.models import MAX_TOKENS

_BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
_BASE_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"

_WORDS = "embeddings.word_embeddings.weight"
_SPECIAL_TOKENS = ["[PAD]", "[CLS]", "[SEP]", "[UNK]"]
# Text is put in lower case, so half the vocabulary can go. So do other scripts.
_KEPT_TOKEN = re.compile(r"▁?([a-z]+|[!-@\[-`{-~]{1,2}|[à-ÿ£€—–])?")
# The base has few of these, so each gets a new token.
_EMOJI = [chr(code) for code in (*range(0x2600, 0x27C0), 0x2B50, *range(0x1F300, 0x1FB00))]
_EMPTY_WORDS = re.compile(r"\b(FACE|WITH|AND|OF|SIGN|SYMBOL|HEAVY|BLACK|WHITE|OPEN|MOUTH|EYES)\b")

# The 16 levels that best stand for a standard normal variable: its Lloyd-Max quantiser.
_POSITIVE_LEVELS = torch.tensor([0.1284, 0.3881, 0.6568, 0.9424, 1.256, 1.618, 2.069, 2.733])
LEVELS = torch.cat([-_POSITIVE_LEVELS.flip(0), _POSITIVE_LEVELS])


@dataclass(frozen=True)
class Shape:
    # How many of the base's layers are kept, from the bottom up.
    layers: int = 12
    # A network of another width than the base's starts from its word vectors alone. `units` is
    # then the size of its feed-forward blocks.
    width: int | None = None
    units: int | None = None
    # Tokens further apart are all equally far. The base's 256 would take most of the time.
    span: int = 24
    # After this many layers comes a first answer, which will do for a plain case.
    early: int | None = None


class Network(torch.nn.Module):
    """Gives `outputs` numbers for each token."""

    def __init__(self, shape: Shape, outputs: int) -> None:
        super().__init__()
        self.encoder: Any = _encoder(shape)
        self.depths = [shape.early, shape.layers] if shape.early else [shape.layers]
        width = self.encoder.config.hidden_size
        self.heads = torch.nn.ModuleList(torch.nn.Linear(width, outputs) for _ in self.depths)
        for weight in self.heads.parameters():
            torch.nn.init.zeros_(weight)

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> list[torch.Tensor]:
        """An answer from each depth."""
        hidden = self.encoder(tokens, mask, output_hidden_states=True).hidden_states
        return [head(hidden[at]).float() for head, at in zip(self.heads, self.depths, strict=True)]


def nearest_levels(vectors: torch.Tensor) -> torch.Tensor:
    """The place in LEVELS of each number. A layer norm follows, so mean and scale can go."""
    standard = torch.nn.functional.layer_norm(vectors, vectors.shape[1:])
    return torch.bucketize(standard, (LEVELS[1:] + LEVELS[:-1]) / 2)


def _encoder(shape: Shape) -> DebertaV2Model:
    base = _download()
    saved = load_file(base / "model.safetensors")
    weights = {name.removeprefix("deberta."): weight for name, weight in saved.items()}
    words = _with_named_emoji(weights[_WORDS][[number for number, _, _ in _kept_tokens()]])
    config = DebertaV2Config.from_pretrained(base)
    middle = config.position_buckets
    positions = weights["encoder.rel_embeddings.weight"][middle - shape.span : middle + shape.span]
    weights["encoder.rel_embeddings.weight"] = positions
    width = shape.width or config.hidden_size
    config.update(
        {
            "vocab_size": len(words),
            "position_buckets": -1,
            "max_relative_positions": shape.span,
            "num_hidden_layers": shape.layers,
            "hidden_size": width,
            "num_attention_heads": width // (32 if shape.width else 64),
            "intermediate_size": shape.units or config.intermediate_size,
            "hidden_act": "relu" if shape.width else config.hidden_act,
            "hidden_dropout_prob": 0.0,
            "attention_probs_dropout_prob": 0.0,
        }
    )
    encoder = DebertaV2Model(config)
    if shape.width:
        encoder.load_state_dict({_WORDS: _main_components(words, width)}, strict=False)
        return encoder
    # The words' vectors are rounded now and never trained, so the layers learn to read them.
    weights[_WORDS] = LEVELS[nearest_levels(words)]
    encoder.load_state_dict({name: weights[name] for name in encoder.state_dict()})
    encoder.embeddings.word_embeddings.requires_grad_(False)
    return encoder


def _main_components(words: torch.Tensor, width: int) -> torch.Tensor:
    """Scaled so that the optimiser's steps matter to them."""
    centred = words - words.mean(dim=0)
    reduced: torch.Tensor = centred @ torch.linalg.eigh(centred.T @ centred)[1][:, -width:]
    return reduced * 0.1 / reduced.std()


def _with_named_emoji(vectors: torch.Tensor) -> torch.Tensor:
    """Add a row for each emoji: the mean of its name's words, so that 🤡 starts as "clown"."""
    names = (_EMPTY_WORDS.sub("", unicodedata.name(emoji, "")).strip() for emoji in _EMOJI)
    words = (tokenizer().encode(name or "emoji", add_special_tokens=False).ids for name in names)
    return torch.cat([vectors, torch.stack([vectors[each].mean(dim=0) for each in words])])


@cache
def _download() -> Path:
    files = ["config.json", "model.safetensors", "tokenizer.json"]
    try:
        return Path(snapshot_download(_BASE_MODEL, revision=_BASE_REVISION, allow_patterns=files))
    except Exception as error:  # The hub's client lets those of its HTTP library through.
        raise StereometerError(
            f"Training starts from {_BASE_MODEL}, which could not be downloaded. Check that "
            f"the model hub can be reached. The cause: {error}"
        ) from error


@cache
def _kept_tokens() -> list[tuple[int, str, float]]:
    """Each with its number and its log probability in the base's vocabulary."""
    saved = json.loads((_download() / "tokenizer.json").read_bytes())
    return [
        (number, token, round(weight, 3))
        for number, (token, weight) in enumerate(saved["model"]["vocab"])
        if token in _SPECIAL_TOKENS or _KEPT_TOKEN.fullmatch(token)
    ]


@cache
def tokenizer() -> Tokenizer:
    pieces = [(token, weight) for _, token, weight in _kept_tokens()]
    pieces += [(emoji, -10.0) for emoji in _EMOJI]
    small = Tokenizer(models.Unigram(pieces, unk_id=_SPECIAL_TOKENS.index("[UNK]")))
    replacements = {
        "[‘’ʼ`]": "'",
        "[“”]": '"',
        # Invisible characters, skin tones and Markdown's emphasis
        r"[\p{Cf}\x{FE0F}\x{1F3FB}-\x{1F3FF}]|(?<![a-z])\*+(?=[a-z])|(?<=[a-z])\*+(?![a-z*])": "",
        # "sooooo" is "soo"
        r"(.)(?=\1\1)": "",
        r"[\s\p{Cc}]+": " ",
        # A full stop says nothing, so it must not move a score.
        r"^ |[ .]+$": "",
    }
    small.normalizer = normalizers.Sequence(
        [
            normalizers.NFKC(),
            normalizers.Lowercase(),
            *(normalizers.Replace(Regex(old), new) for old, new in replacements.items()),
        ]
    )
    small.pre_tokenizer = pre_tokenizers.Metaspace()
    small.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]",
        special_tokens=[(token, _SPECIAL_TOKENS.index(token)) for token in ("[CLS]", "[SEP]")],
    )
    small.enable_truncation(MAX_TOKENS)
    return small
