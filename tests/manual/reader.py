"""Types the docs' blocks into a shell, in a folder that holds the files they name."""

import os
import re
import shutil
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

from segue.privacy.erasure import close_account
from segue.settings import Settings
from segue.store.store import Store
from segue_cli.runtime.processes import running
from segue_cli.runtime.programs import Program, find_program
from tests.instance import ROOT
from tests.manual.belongings import write_belongings

TOOLS = (
    Program("curl", "curl", "--version", 7, "curl"),
    Program("jq", "jq", "--version", 1, "jq"),
    # conda-forge has it under its former name.
    Program("kcat", "kcat", "-V", 1, "kafkacat >=1.7"),
)
# For a block of Python that is no whole program.
_AROUND_A_FRAGMENT = """
import asyncio
from segue.client import Client

async def main():
    async with Client() as segue:
{}
asyncio.run(main())
"""


def tool_folders():
    """For the end of the PATH, with what it lacks of the tools that the docs use."""
    missing = [tool for tool in TOOLS if not shutil.which(tool.command)]
    return [str(find_program(tool, Settings()).parent) for tool in missing]


class Reader:
    def __init__(self, instance):
        self.instance, self.folder = instance, instance.home.parent
        write_belongings(self.folder)
        for name, target in {"docs": ROOT / "docs", "deploy": ROOT / "deploy"}.items():
            (self.folder / name).symlink_to(target)
        (self.folder / ".venv").symlink_to(sys.prefix)
        path = [str(Path(sys.executable).parent), os.environ["PATH"], *tool_folders()]
        self.env = instance.env | {
            "PATH": os.pathsep.join(path),
            "HOME": str(self.folder),
            "SEGUE_CACHE": str(instance.settings.cache),
            "no_proxy": "127.0.0.1",
        }
        with socket.create_server(("127.0.0.1", 0)) as free:
            # What the docs say, and what stands for it here.
            self.stand_ins = {"8080": str(free.getsockname()[1]), "/media/player/": ""}

    def have_it_running(self):
        if not running(self.instance.settings):
            self.instance.run("up", "--detach")

    async def take_back_token(self, user):
        async with Store.open(self.instance.settings) as store:
            await close_account(store, user)

    def follow(self, block, but):
        """Runs a block without the lines that `but` picks. Returns what it printed."""
        if block.language == "python":
            code = block.code
            if "import " not in code:
                code = _AROUND_A_FRAGMENT.format(textwrap.indent(code, " " * 8))
            command = [sys.executable, "-c", code]
        else:
            code = "\n".join(line for line in block.lines if not but(line))
            for said, meant in self.stand_ins.items():
                code = code.replace(said, meant)
            command = ["bash", "-euxo", "pipefail", "-c", code]
        done = subprocess.run(
            command,
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        assert done.returncode == 0, f"{block.place}\n{done.stderr}"
        # curl and the Kafka examples succeed even where the reply is a refusal.
        assert not re.search(r'"ok": ?false', done.stdout), f"{block.place}\n{done.stdout}"
        if token := re.search(r"The token of ana.*\n(\S+)", done.stdout):
            self.env["TOKEN"] = token[1]
        return done.stdout
