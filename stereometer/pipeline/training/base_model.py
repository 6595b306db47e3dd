"""The pretrained encoder that training starts from, cut down to fit in the package."""

import json
import re
import tempfile
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import DebertaV2Config, DebertaV2Model, PreTrainedTokenizerFast

from stereometer.errors import StereometerError
from stereometer.pipeline.scoring.scorer import MAX_TOKENS
from stereometer.records import ASPECTS, AXES

BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
_BASE_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"

# Tokens further apart than this are all equally far. The base's 256 would take most of the time.
_SPAN = 24
_SPECIAL_TOKENS = ["[PAD]", "[CLS]", "[SEP]", "[UNK]"]
# Text is put in lower case, so half the vocabulary can go. So do other scripts.
_KEPT_TOKEN = re.compile(r"▁?([a-z]+|[!-@\[-`{-~]{1,2}|[à-ÿ£€—–])?")
# The base has few of these, so each gets a new token.
_EMOJI = [chr(code) for code in (*range(0x2600, 0x27C0), 0x2B50, *range(0x1F300, 0x1FB00))]
_EMPTY_WORDS = re.compile(r"\b(FACE|WITH|AND|OF|SIGN|SYMBOL|HEAVY|BLACK|WHITE|OPEN|MOUTH|EYES)\b")

# The 16 levels that best stand for a standard normal variable: its Lloyd-Max quantiser.
_POSITIVE_LEVELS = torch.tensor([0.1284, 0.3881, 0.6568, 0.9424, 1.256, 1.618, 2.069, 2.733])
LEVELS = torch.cat([-_POSITIVE_LEVELS.flip(0), _POSITIVE_LEVELS])


class Student(NamedTuple):
    """Gives warmth, competence and a logit for each aspect."""

    model: SentenceTransformer
    tokenizer: Tokenizer

    @property
    def encoder(self) -> Any:
        return self.model[0].model

    @property
    def head(self) -> Any:
        return self.model[-1].linear


def load_student(*, layers: int, dropout: float) -> Student:
    base = _download()
    tokenizer, kept = _small_tokenizer(base / "tokenizer.json")
    saved = load_file(base / "model.safetensors")
    weights = {name.removeprefix("deberta."): weight for name, weight in saved.items()}
    config = DebertaV2Config.from_pretrained(base, num_hidden_layers=layers)
    # The words' vectors are rounded now and never trained, so the layers learn to read them.
    words = _with_named_emoji(weights["embeddings.word_embeddings.weight"][kept], tokenizer)
    weights["embeddings.word_embeddings.weight"] = _nearest_levels(words)
    middle = config.position_buckets
    positions = weights["encoder.rel_embeddings.weight"][middle - _SPAN : middle + _SPAN]
    weights["encoder.rel_embeddings.weight"] = positions
    config.update(
        {"vocab_size": len(words), "position_buckets": -1, "max_relative_positions": _SPAN}
    )
    small = DebertaV2Model(config)
    small.load_state_dict({name: weights[name] for name in small.state_dict()})
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        small.save_pretrained(folder)
        wrapped = PreTrainedTokenizerFast(  # type: ignore[no-untyped-call]
            tokenizer_object=tokenizer, pad_token="[PAD]"
        )
        wrapped.save_pretrained(folder)
        return Student(with_head(folder, dropout=dropout), tokenizer)


def with_head(encoder: str, *, dropout: float) -> SentenceTransformer:
    """An encoder, by name or folder, under mean pooling and a linear head."""
    dropouts = {"hidden_dropout_prob": dropout, "attention_probs_dropout_prob": 0.0}
    transformer = Transformer(encoder, config_kwargs=dropouts)
    width, outputs = transformer.get_embedding_dimension(), len(AXES) + len(ASPECTS)
    head = Dense(width, outputs, activation_function=None, init_weight=torch.zeros(outputs, width))
    return SentenceTransformer(modules=[transformer, Pooling(width), head])


def _with_named_emoji(vectors: torch.Tensor, tokenizer: Tokenizer) -> torch.Tensor:
    """Add a row for each emoji: the mean of its name's words, so that 🤡 starts as "clown"."""
    names = (_EMPTY_WORDS.sub("", unicodedata.name(emoji, "")).strip() for emoji in _EMOJI)
    words = (tokenizer.encode(name or "emoji", add_special_tokens=False).ids for name in names)
    return torch.cat([vectors, torch.stack([vectors[each].mean(dim=0) for each in words])])


def _nearest_levels(vectors: torch.Tensor) -> torch.Tensor:
    """A layer norm follows, so a row's mean and scale can go."""
    standard = torch.nn.functional.layer_norm(vectors, vectors.shape[1:])
    return LEVELS[torch.bucketize(standard, (LEVELS[1:] + LEVELS[:-1]) / 2)]


def _download() -> Path:
    files = ["config.json", "model.safetensors", "tokenizer.json"]
    try:
        return Path(snapshot_download(BASE_MODEL, revision=_BASE_REVISION, allow_patterns=files))
    except Exception as error:  # The hub's client lets those of its HTTP library through.
        raise StereometerError(
            f"Training starts from {BASE_MODEL}, which could not be downloaded. Check that "
            f"the model hub can be reached. The cause: {error}"
        ) from error


def _small_tokenizer(path: Path) -> tuple[Tokenizer, list[int]]:
    """The tokenizer, and the numbers that its tokens before the emoji have in the base's."""
    vocabulary = json.loads(path.read_text(encoding="utf-8"))["model"]["vocab"]
    kept = [
        number
        for number, (token, _) in enumerate(vocabulary)
        if token in _SPECIAL_TOKENS or _KEPT_TOKEN.fullmatch(token)
    ]
    pieces = [(vocabulary[number][0], round(vocabulary[number][1], 3)) for number in kept]
    pieces += [(emoji, -10.0) for emoji in _EMOJI]
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=_SPECIAL_TOKENS.index("[UNK]")))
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
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.NFKC(),
            normalizers.Lowercase(),
            *(normalizers.Replace(Regex(old), new) for old, new in replacements.items()),
        ]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]",
        special_tokens=[(token, _SPECIAL_TOKENS.index(token)) for token in ("[CLS]", "[SEP]")],
    )
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer, kept
