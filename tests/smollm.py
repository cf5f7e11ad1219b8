"""SmolLM2 or SmolLM3 from the model hub, converted to a GGUF file that llama.cpp and Ollama can load.

    ./dev python -m tests.smollm 1.7B

prints the file's path. Files are cached outside the project.
"""

import json
import sys
from itertools import chain
from pathlib import Path

import gguf
import numpy as np
from filelock import FileLock
from huggingface_hub import snapshot_download
from platformdirs import user_cache_path

CACHE = user_cache_path("orchestrate-test-models")
PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}
TOOLS_TEMPLATE = """<|im_start|>system
Reasoning Mode: /no_think

{{ if .Tools }}### Tools

You can call these functions:
<tools>
{{ range .Tools }}{{ .Function }}
{{ end }}</tools>

To call one, answer with nothing but this JSON, and wait for its result:
{"name": <function-name>, "arguments": <args-json-object>}

{{ end }}{{ .System }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "assistant" }}<|im_start|>assistant
<think>

</think>
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}{{ end }}<|im_end|>
{{ else if ne .Role "system" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
<think>

</think>
"""
"""SmolLM3's chat format for Ollama, with thinking off. Without a template, Ollama offers it no tools.

Calls are bare JSON, since in 4 bits the model leaves out the tags of its own format.
"""


def model_file(size):
    """The instruction-tuned model of this size (SmolLM2 135M, 360M or 1.7B in 8 bits, SmolLM3 3B in 4)."""
    name, precision = ("SmolLM3-3B", "Q4_0") if size == "3B" else (f"SmolLM2-{size}-Instruct", "Q8_0")
    path = CACHE / f"{name}-{precision}.gguf"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not path.exists():
            source = snapshot_download(
                f"HuggingFaceTB/{name}",
                allow_patterns=["*config.json", "tokenizer.json", "model*.safetensors"],
            )
            partial = path.with_suffix(".partial")
            convert(Path(source), partial, precision)
            partial.rename(path)
    return path


def convert(source, target, precision):
    config = json.loads((source / "config.json").read_text())
    writer = gguf.GGUFWriter(target, config["model_type"])
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{precision}"])
    write_architecture(writer, config)
    write_tokenizer(writer, source, PRE_TOKENIZERS[config["model_type"]])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in chain.from_iterable(map(read_tensors, sorted(source.glob("model*.safetensors")))):
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows of a head, where the hub's layout pairs its two halves.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType[
            "F32" if weights.ndim == 1 else "Q8_0" if "embed" in name else precision
        ]
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def write_architecture(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def write_tokenizer(writer, source, pre_tokenizer):
    tokenizer = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    added = tokenizer["added_tokens"]
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    tokens = sorted(ids, key=ids.get)
    kinds = {token["content"]: "CONTROL" if token["special"] else "USER_DEFINED" for token in added}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType[kinds.get(token, "NORMAL")] for token in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)


def read_tensors(path):
    """Each tensor of a safetensors file as float32. That format's own NumPy reader lacks bfloat16."""
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(bytes(data[8:start]))
    header.pop("__metadata__", None)
    for name, entry in header.items():
        assert entry["dtype"] == "BF16", f"{name} is {entry['dtype']}"
        begin, end = entry["data_offsets"]
        halves = np.asarray(data[start + begin : start + end]).view(np.uint16)
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


if __name__ == "__main__":
    print(model_file(sys.argv[1]))
