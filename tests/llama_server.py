"""llama.cpp's own server, with SmolLM2, for the tests and the benchmarks."""

import json
import os
import shutil
import sys
from pathlib import Path

import gguf
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from judge_models.storage import cache_folder

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROGRAM = shutil.which("llama-server") or shutil.which(
    "llama-server", path=f"{sys.prefix}/llama/bin"
)


def start_llama_server(cluster, slots=1, threads=1):
    """Returns a file for DEBATE_MODELS, in which it is `smol`."""
    options = ("--host", "127.0.0.1", "--port", 0, "--parallel", slots, "--ctx-size", 8192 * slots)
    server = cluster.start(PROGRAM, "--model", _converted(), "--threads", threads, *options)
    address = server.wait_for_log(r"listening on (http://\S+)")[1]
    path = cluster.folder / "models.toml"
    path.write_text(f'[smol]\nurl = "{address}/v1"\nmodel = "smol"\nconcurrency = {slots}\n')
    return path


def _converted():
    """conda-forge's package has no converter."""
    path = cache_folder() / "smollm2-135m.gguf"
    if path.exists():
        return path
    config, settings, tokenizer = (
        json.loads(Path(hf_hub_download(MODEL, f"{name}.json")).read_bytes())
        for name in ("config", "tokenizer_config", "tokenizer")
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(partial := path.with_suffix(f".{os.getpid()}"), "llama")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    merges = [m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(vocabulary)
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in vocabulary])
    writer.add_token_merges(merges)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(settings["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs of a head, and transformers its two halves.
            tensor = tensor.unflatten(0, (count, 2, -1)).transpose(1, 2).flatten(0, 2)
        values = tensor.to(torch.float16 if tensor.ndim == 2 else torch.float32).numpy()
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return partial.replace(path)
