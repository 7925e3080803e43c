"""Look at meshes and point clouds in the terminal, or render them to arrays."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._command import RasttyError, flags, run
from ._objects import encode

__all__ = ["RasttyError", "render", "show"]


def show(
    vertices: object,
    faces: ArrayLike | None = None,
    colors: ArrayLike | None = None,
    values: ArrayLike | Mapping[str, ArrayLike] | None = None,
    **options: object,
) -> None:
    """Opens the viewer, and returns when it is quit. With no terminal it prints one frame.

    Args:
        vertices: An (N, 3) array or anything that converts to one, a trimesh or Open3D object,
            or the path of a file.
        faces: (F, K) indices from 0: polygons, or lines if K is 2. Without them, points are drawn.
        colors: RGB or RGBA for each vertex, for each face, or for all. Integers run to 255 and
            floats to 1.
        values: A number for each vertex to colour by, or several such arrays by name.
        options: The command line's, with `_` for `-`: `yaw=30`, `no_textures=True`, `from_=(0, 1, 2)`.

    Raises:
        TypeError, ValueError: The data or an option is wrong.
        RasttyError: The command has failed.
    """
    arguments, data = encode(vertices, faces, colors, values)
    sys.stdout.flush()
    printed = run([*arguments, *flags(options)], data, to_terminal=os.isatty(1))
    sys.stdout.write(printed.decode(errors="replace"))


def render(
    vertices: object,
    faces: ArrayLike | None = None,
    colors: ArrayLike | None = None,
    values: ArrayLike | Mapping[str, ArrayLike] | None = None,
    *,
    pixels: tuple[int, int] = (640, 480),
    **options: object,
) -> NDArray[np.uint8]:
    """Draws what `show` would, and needs no terminal.

    Returns:
        sRGB bytes of shape (height, width, 3) for `pixels=(width, height)`, from the top left.
        With `background="none"` a fourth channel holds alpha.
    """
    arguments, data = encode(vertices, faces, colors, values)
    with tempfile.TemporaryDirectory(prefix="rastty-") as folder:
        path = Path(folder, "picture.pam")
        run([*arguments, *flags({**options, "pixels": pixels, "output": path})], data, to_terminal=False)
        header, _, body = path.read_bytes().partition(b"ENDHDR\n")
    fields = dict(line.split() for line in header.splitlines()[1:])
    picture = np.frombuffer(body, np.uint8).reshape(int(fields[b"HEIGHT"]), int(fields[b"WIDTH"]), 4)
    return picture[..., : 4 if options.get("background") == "none" else 3].copy()
