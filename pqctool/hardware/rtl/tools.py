"""Running another program, and saying why it failed."""

import re
import shutil
import subprocess
from pathlib import Path

from pqctool.errors import InputError

_PACKAGES = {"vvp": "iverilog", "sta": "opensta"}


def run(folder: Path, *command: str) -> tuple[bool, str]:
    if not shutil.which(command[0]):
        package = _PACKAGES.get(command[0], command[0])
        raise InputError(f"{command[0]} is not installed; on Debian: sudo apt install {package}")
    done = subprocess.run(
        command,
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
        stdin=subprocess.DEVNULL,
    )
    return done.returncode == 0, done.stdout + done.stderr


def must_run(folder: Path, *command: str) -> str:
    worked, text = run(folder, *command)
    if not worked:
        raise InputError(f"{command[0]} failed: {complaint(text)}")
    return text


def complaint(text: str) -> str:
    lines = text.strip().splitlines() or ["it said nothing"]
    return next((line for line in lines if re.search("error|%Warning", line, re.I)), lines[-1])[
        :300
    ]
