"""deploy/Caddyfile, run by a real Caddy on loopback."""

import shutil

import pytest

from tests.support.processes import ROOT, Process, environment, free_port

# Certificates come from Caddy's own authority, which nothing is told to trust.
_CONFINED = """admin off
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
    auto_https disable_redirects"""


class ProxyProcess(Process):
    """``upstreams`` gives the loopback port of each name in the Caddyfile, as "server-1:8000"."""

    ready = "serving initial configuration"

    def __init__(self, directory, upstreams, caddyfile=ROOT / "deploy" / "Caddyfile", **env):
        if (program := shutil.which("caddy")) is None:
            pytest.skip("caddy is not installed")
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.root_certificate = directory / "caddy" / "pki" / "authorities" / "local" / "root.crt"
        text = caddyfile.read_text()
        places = {name: f"127.0.0.1:{port}" for name, port in upstreams.items()}
        for old, new in {"admin off": _CONFINED, ":8080": f":{self.port}", **places}.items():
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        directory.mkdir(exist_ok=True)
        (directory / "Caddyfile").write_text(text)
        homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(directory))
        command = [program, "run", "--config", directory / "Caddyfile", "--adapter", "caddyfile"]
        super().__init__(command, environment(**homes, **env))
