"""Gives a suite a release build of the package, and its rivals."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def enter() -> None:
    """Starts the script again in an environment under `target/`, unless it is in one of its own."""
    if sys.prefix != sys.base_prefix:
        return
    home = ROOT / "target/python/bench"
    venv.create(home, with_pip=True)
    install = [home / "bin/python", "-m", "pip", "install", "--quiet"]
    subprocess.run([*install, "--upgrade", "pip"], check=True)
    subprocess.run([*install, "--group", "bench", "."], cwd=ROOT, check=True)
    os.execv(home / "bin/python", [home / "bin/python", *sys.argv])


def command() -> Path:
    """A fresh release build of the `bukva` command."""
    subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    return Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "release/bukva")
