"""A real nginx in front of a daemon, set up as the hosting page says."""

import re
import socket
import subprocess
from contextlib import contextmanager

from tests.harness import ROOT, free_port, required, until


@contextmanager
def nginx_before(daemon, folder):
    """Gives its address. `folder` holds the certificate."""
    port, page = free_port(), (ROOT / "docs/hosting.md").read_text("utf-8")
    [recipe] = re.findall("```nginx\n(.*?)```", page, re.DOTALL)
    recipe = recipe.replace("443", f"127.0.0.1:{port}").replace(":3323;", f":{daemon.port};")
    recipe = recipe.replace("/etc/ssl/life", str(folder))
    folders = "".join(
        f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    settings = folder / "nginx.conf"
    settings.write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ {folders} {recipe} }}"
    )
    with subprocess.Popen(
        [required("nginx"), "-e", "stderr", "-p", folder, "-c", settings]
    ) as nginx:
        try:
            with socket.socket() as probe:
                until(lambda: probe.connect_ex(("127.0.0.1", port)) == 0)
            yield f"https://localhost:{port}"
        finally:
            nginx.terminate()
