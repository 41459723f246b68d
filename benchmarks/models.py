"""Training steps and activations, beside transformers, nnsight and TransformerLens as they come."""

import time
from functools import partial

import numpy as np
import torch
from nnsight import NNsight
from transformer_lens.model_bridge import TransformerBridge
from transformers import GPT2Config, GPT2LMHeadModel

from benchmarks.timing import rates, require, timed
from benchmarks.workloads import SEED, SETTINGS, curriculum_of, hands_seen, probe_set, trained
from pokerbeliefs.config import load_settings
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.network import new_learner
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.storage import load_model, save_model
from pokerbeliefs.model.stream import activations
from pokerbeliefs.model.vocabulary import BOS, EOS, PAD, TOKENS

PEER_BATCH = 32
SHAPES = {
    "4 x 64": {},
    "6 x 256": {"layers": 6, "width": 256, "heads": 8, "mlp_width": 1024},
}


def stock_training(shape, sequences, batch=PEER_BATCH, device="cpu"):
    """Each step's loss and seconds. On a GPU it has bfloat16 and the fused optimizer."""
    sizes = {"n_layer": shape.layers, "n_embd": shape.width, "n_head": shape.heads}
    sizes |= {"n_inner": shape.mlp_width, "n_positions": shape.context, "vocab_size": len(TOKENS)}
    model = GPT2LMHeadModel(GPT2Config(**sizes, bos_token_id=BOS, eos_token_id=EOS)).train()
    model.loss_type, on_gpu = "ForCausalLM", device != "cpu"
    optimizer, losses = torch.optim.AdamW(model.to(device).parameters(), fused=on_gpu or None), []
    times = [time.perf_counter()]
    for start in range(0, len(sequences), batch):
        tokens = torch.as_tensor(sequences[start : start + batch].padded(), device=device)
        labels = tokens.masked_fill(tokens == PAD, -100)
        with torch.autocast(device, torch.bfloat16, enabled=on_gpu):
            loss = model(tokens, attention_mask=tokens != PAD, labels=labels).loss
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
        times.append(time.perf_counter())
    return losses, np.diff(times)


def training(name, hands):
    """The recipes differ, so the check is only that both learn."""
    settings = load_settings(model=SHAPES[name], training={"validate_every": hands // 200})
    curriculum = curriculum_of(settings, hands)
    sequences = encode(simulate(settings.game, hands // 4 // PEER_BATCH * PEER_BATCH, SEED))[0]
    ours = timed(lambda: trained(settings, curriculum)[1]["training_loss"].to_numpy(), repeats=1)
    theirs = timed(lambda: stock_training(settings.model, sequences)[0], repeats=1)
    require(all(each.answer[-1] < each.answer[0] for each in (ours, theirs)), "a loss rose")
    speeds = hands_seen(curriculum) / ours.seconds, "transformers", len(sequences) / theirs.seconds
    return rates(f"Train a {name} model, in hands", *speeds)


def peer_batches(sequences):
    """Padded tokens, and the index of each row's last."""
    for start in range(0, len(sequences), PEER_BATCH):
        batch = sequences[start : start + PEER_BATCH]
        yield torch.as_tensor(batch.padded()), (np.arange(len(batch)), batch.lengths - 1)


@torch.inference_mode()
def stock_activations(model, sequences):
    parts = []
    for tokens, ends in peer_batches(sequences):
        states = model(tokens, attention_mask=tokens != PAD, output_hidden_states=True)
        parts.append(torch.stack([layer[ends] for layer in states.hidden_states]))
    return torch.cat(parts, dim=1).numpy()


@torch.inference_mode()
def traced_activations(tracer, sequences):
    """With nnsight."""
    parts, blocks = [], tracer.transformer.h
    for tokens, ends in peer_batches(sequences):
        layers = []
        with tracer.trace(tokens, attention_mask=tokens != PAD, use_cache=False):
            layers.append(blocks[0].input[ends])
            for block in blocks:
                layers.append(block.output[ends])
        parts.append(torch.stack(layers))
    return torch.cat(parts, dim=1).numpy()


@torch.inference_mode()
def cached_activations(bridge, sequences):
    """With TransformerLens."""
    names = [f"blocks.{block}.hook_resid_post" for block in range(bridge.cfg.n_layers)]
    names, parts = ["blocks.0.hook_resid_pre", *names], []
    for tokens, ends in peer_batches(sequences):
        _, cache = bridge.run_with_cache(tokens, names_filter=names)
        parts.append(torch.stack([cache[name][ends] for name in names]))
    return torch.cat(parts, dim=1).numpy()


def extraction(name, inputs, scratch):
    folder = scratch / "model"
    save_model(new_learner(load_settings(model=SHAPES[name]).model, SEED).folded(), folder)
    model = load_model(folder)
    ours = timed(lambda: activations(model, ReadPoints.at_ends(inputs)), repeats=2)
    peers = {
        "transformers": partial(stock_activations, load_model(folder)),
        "nnsight": partial(traced_activations, NNsight(load_model(folder))),
        "TransformerLens": partial(
            cached_activations, TransformerBridge.boot_transformers(str(folder), device="cpu")
        ),
    }
    for peer, read in peers.items():
        theirs = timed(partial(read, inputs), repeats=2)
        # The last of transformers' layers has passed the final LayerNorm.
        require(np.allclose(ours.answer[:-1], theirs.answer[:-1], atol=1e-3), f"{peer}'s layers")
        work = f"Activations of a {name} model at {len(inputs):,} decisions"
        yield rates(work, len(inputs) / ours.seconds, peer, len(inputs) / theirs.seconds)


def run(scratch):
    torch.set_num_threads(1)
    trained(SETTINGS, curriculum_of(SETTINGS, 200))  # Loads the kernels and the optimizers.
    yield training("4 x 64", 3400)
    yield training("6 x 256", 600)
    inputs = probe_set("decision", "equity", 1000).inputs
    for name, count in (("4 x 64", 200), ("4 x 64", 5000), ("6 x 256", 500)):
        yield from extraction(name, inputs[:count], scratch)
