"""Small random models from elsewhere, as a user would bring them."""

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from pokerbeliefs.model.vocabulary import TOKENS

SIZES = {"num_hidden_layers": 2, "hidden_size": 32, "num_attention_heads": 2}
MORE = {
    "gpt2": {},
    "llama": {"intermediate_size": 48, "num_key_value_heads": 1},
    "gpt_neox": {"intermediate_size": 48},
    "gemma2": {"intermediate_size": 48, "num_key_value_heads": 1, "head_dim": 16},
    "qwen3": {"intermediate_size": 48, "num_key_value_heads": 1, "head_dim": 16},
    "granite": {"intermediate_size": 48, "logits_scaling": 4.0},
    "bert": {"intermediate_size": 48},
}


def byte_pair_tokenizer(splits_words=True):
    """It cuts `cbr` and most seats into several pieces, and makes one piece of `????`."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(
        add_prefix_space=False, use_regex=splits_words
    )
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        special_tokens=["<s>"], initial_alphabet=sorted(set("Ġ".join(TOKENS))), show_progress=False
    )
    tokenizer.train_from_iterator([" p3 f ???? cc As 50%"], trainer)
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token="<s>")


def save_language_model(folder, architecture="llama", tokenizer=None):
    """Weights are large enough that every piece sways every later one."""
    tokenizer = tokenizer or byte_pair_tokenizer()
    sizes = SIZES | MORE[architecture] | {"vocab_size": 100, "max_position_embeddings": 1024}
    ids = {"bos_token_id": 0, "eos_token_id": 0}
    torch.manual_seed(1)  # Its untrained twin takes the seed 0.
    config = AutoConfig.for_model(architecture, **sizes, **ids, initializer_range=0.3)
    model = AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, tokenizer
