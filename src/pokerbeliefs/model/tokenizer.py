"""The Hugging Face tokenizer that is saved beside each model."""

from pathlib import Path

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.model.vocabulary import ANS, BOS, CARD_PATTERN, EOS, GAP, PAD, TOKENS, to_text

UNKNOWN_WORD = "<UNK>"
"""Its id lies just past the model's vocabulary, so a mistyped word fails in the embedding."""


def new_tokenizer(context: int | None = None) -> PreTrainedTokenizerFast:
    """A token for each word of the game's alphabet, for a model that reads `context` tokens."""
    ids = {word: number for number, word in enumerate((*TOKENS, UNKNOWN_WORD))}
    tokenizer = Tokenizer(models.WordLevel(ids, unk_token=UNKNOWN_WORD))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Split(Regex(CARD_PATTERN), "isolated")]
    )
    # Every token gets a space before it, since `pipeline` joins new text straight to its prompt.
    tokenizer.decoder = decoders.Replace(Regex("^"), " ")
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        model_max_length=context,
        pad_token=TOKENS[PAD],
        bos_token=TOKENS[BOS],
        eos_token=TOKENS[EOS],
        unk_token=UNKNOWN_WORD,
        extra_special_tokens=[TOKENS[GAP], TOKENS[ANS]],
        model_input_names=["input_ids", "attention_mask"],
    )


def check_tokenizer(tokenizer: PreTrainedTokenizerFast, hands: Sequences, source: Path) -> None:
    """Stop unless the tokenizer reads these hands' text as the array encoder wrote them."""
    expected = hands.to_arrow().to_pylist()
    if tokenizer([to_text(tokens) for tokens in expected])["input_ids"] != expected:
        raise InputError(f"the tokenizer and the encoder disagree on hands in {source}")
