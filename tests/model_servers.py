"""Start llama.cpp or Ollama on loopback, with a home of its own and no way to reach the network."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx


@contextmanager
def llama_server(folder, model, name, *flags):
    """Serve a GGUF file as `name`. Yields the base URL. The server's log is `server.log` in the folder."""
    port = free_port()
    argv = ["llama-server", "--model", model, "--alias", name, "--host", "127.0.0.1", "--port", port, *flags]
    with serving(folder, argv, {}, f"http://127.0.0.1:{port}/health"):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def ollama(folder, model, name, template=None, **parameters):
    """The same for Ollama. Other keywords are the Modelfile's parameters."""
    url = f"http://127.0.0.1:{free_port()}"
    variables = {"OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1", "OLLAMA_KEEP_ALIVE": "1h"}
    with serving(folder, ["ollama", "serve"], variables, f"{url}/api/version") as env:
        lines = [f"FROM {model}", *(f"PARAMETER {key} {value}" for key, value in parameters.items())]
        lines += [f'TEMPLATE """{template}"""'] if template else []
        (folder / "Modelfile").write_text("\n".join(lines))
        subprocess.run(["ollama", "create", name], cwd=folder, env=env, check=True, capture_output=True)
        yield url


@contextmanager
def serving(folder, argv, variables, ready_url):
    """Run a server until the block ends. Yields its environment once `ready_url` answers."""
    folder.mkdir(parents=True, exist_ok=True)
    # A port that is held but not listened on refuses every connection.
    with socket.socket() as dead_proxy, (folder / "server.log").open("wb") as log:
        dead_proxy.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{dead_proxy.getsockname()[1]}"
        env = {"PATH": os.environ["PATH"], "HOME": str(folder), "HTTPS_PROXY": proxy, "HTTP_PROXY": proxy}
        env |= variables
        server = subprocess.Popen(list(map(str, argv)), env=env, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 120
            while not answers(ready_url):
                assert server.poll() is None and time.monotonic() < deadline, f"see {log.name}"
                time.sleep(0.1)
            yield env
        finally:
            server.terminate()
            server.wait()


def answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False


def free_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        return held.getsockname()[1]
