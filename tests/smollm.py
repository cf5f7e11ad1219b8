"""SmolLM2 from the model hub, converted to a GGUF file that llama.cpp and Ollama can load.

    ./dev python -m tests.smollm 1.7B

prints the file's path. Files are cached outside the project.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from filelock import FileLock
from huggingface_hub import snapshot_download
from platformdirs import user_cache_path

CACHE = user_cache_path("orchestrate-test-models")


def model_file(size):
    """The instruction-tuned model of this size (135M, 360M or 1.7B), in 8 bits."""
    path = CACHE / f"SmolLM2-{size}-Instruct-Q8_0.gguf"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not path.exists():
            source = snapshot_download(
                f"HuggingFaceTB/SmolLM2-{size}-Instruct",
                allow_patterns=["*config.json", "tokenizer.json", "model.safetensors"],
            )
            partial = path.with_suffix(".partial")
            convert(Path(source), partial)
            partial.rename(path)
    return path


def convert(source, target):
    config = json.loads((source / "config.json").read_text())
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    write_architecture(writer, config)
    write_tokenizer(writer, source)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in read_tensors(source / "model.safetensors"):
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows of a head, where the hub's layout pairs its two halves.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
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
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def write_tokenizer(writer, source):
    tokenizer = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType["CONTROL" if token in special else "NORMAL"] for token in tokens])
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
