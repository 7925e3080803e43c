"""Running the `rastty` command."""

from __future__ import annotations

import contextlib
import functools
import shutil
import subprocess
import warnings
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

import numpy as np

from ._ply import Chunks

NAMES = ("rastty", "rastty.exe")
WRONG_USAGE = 2
# Options whose numbers have an x between them, and those that are given once for each value.
SIZES = {"size", "pixels", "bed"}
REPEATED = {"hide", "hide-class", "translucent", "joint", "allow-folder"}


class RasttyError(RuntimeError):
    """The command could not read or draw the model."""


@functools.cache
def executable() -> str:
    """The command that was installed with this module, whether or not it is on the PATH."""
    try:
        files = metadata.files("rastty") or []
    except metadata.PackageNotFoundError:
        files = []
    installed = [Path(str(file.locate())) for file in files if file.name in NAMES]
    # `pip install --target` moves the command after it has recorded its place.
    moved = [Path(__file__).parents[1] / "bin" / name for name in NAMES]
    found = next((str(path) for path in installed + moved if path.is_file()), None) or shutil.which("rastty")
    if found is None:
        raise RasttyError("the rastty command is missing; install the package again")
    return found


def flags(options: Mapping[str, object]) -> list[str]:
    """Keyword arguments as options of the command line."""
    arguments = []
    for keyword, value in options.items():
        name = keyword.rstrip("_").replace("_", "-")
        if value is None:
            continue
        if isinstance(value, Mapping):
            arguments += [f"--{name}={key}={item}" for key, item in value.items()]
        elif isinstance(value, (bool, np.bool_)):
            opposite = name.removeprefix("no-") if name.startswith("no-") else f"no-{name}"
            arguments.append(f"--{name if value else opposite}")
        else:
            items = [str(item) for item in np.ravel(np.asarray(value, dtype=object))]
            joined = items if name in REPEATED else [("x" if name in SIZES else ",").join(items)]
            arguments += [f"--{name}={item}" for item in joined]
    return arguments


def run(arguments: list[str], data: Chunks, *, to_terminal: bool) -> bytes:
    """Runs the command with `data` as its input, and returns what it did not write to the terminal."""
    with subprocess.Popen(
        [executable(), *arguments],
        stdin=subprocess.PIPE,
        stdout=None if to_terminal else subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            # `communicate` would write a few kilobytes at a time. The command reads all before it answers.
            assert process.stdin is not None
            with contextlib.suppress(OSError):
                process.stdin.writelines(data)
            output, messages = process.communicate()
        except BaseException:
            # Unlike a kill, this lets it restore the terminal.
            process.terminate()
            process.wait()
            raise
    text = messages.decode(errors="replace").strip()
    if process.returncode == WRONG_USAGE:
        raise ValueError(text.removeprefix("error: ").split("\n\nUsage:")[0].split("\n\nFor more")[0])
    if process.returncode != 0:
        raise RasttyError(text.removeprefix("rastty: ") or f"rastty ended with status {process.returncode}")
    for line in text.splitlines():
        warnings.warn(line.removeprefix("rastty: ").removeprefix("warning: "), stacklevel=3)
    return output or b""
