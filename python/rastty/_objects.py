"""From what the user has to arguments and bytes for the command.

Objects of other libraries are known by their attributes, so none of those is imported.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._ply import Chunks, ply


def encode(source: Any, faces: Any, colors: Any, values: Any) -> tuple[list[str], Chunks]:
    """The arguments that name the model, and the command's standard input."""
    has_extras = any(extra is not None for extra in (faces, colors, values))
    if isinstance(source, (str, os.PathLike)):
        if has_extras:
            raise TypeError("faces, colors and values go with vertices, not with a file")
        path = os.fsdecode(source)
        return [os.path.join(os.curdir, path) if path.startswith("-") else path], []

    is_trimesh_scene = hasattr(source, "geometry") and hasattr(source, "export")
    is_textured = getattr(getattr(source, "visual", None), "kind", None) == "texture"
    if is_trimesh_scene and has_extras:
        raise TypeError("faces, colors and values go with one mesh, not with a scene")
    if is_trimesh_scene or (is_textured and not has_extras):
        return ["-"], [source.export(file_type="glb")]

    vertices, own_faces, own_colors = parts(source)
    fields = {} if values is None else dict(values) if isinstance(values, Mapping) else {"value": values}
    data = ply(
        vertices, own_faces if faces is None else faces, own_colors if colors is None else colors, fields
    )
    return ["-", *(f"--color-by={name}" for name in list(fields)[:1] if colors is None)], data


def parts(source: Any) -> tuple[Any, Any, Any]:
    """The vertices, the faces and the colours of a trimesh or Open3D object, or of a bare array."""
    if hasattr(source, "to_legacy"):
        source = source.to_legacy()
    vertices = first_of(source, "vertices", "points")
    if vertices is None:
        return source, None, None
    faces = first_of(source, "faces", "triangles", "lines")
    visual = getattr(source, "visual", None)
    if visual is None:
        # Open3D colours a line set by line, which PLY cannot hold.
        colors = None if hasattr(source, "lines") else first_of(source, "vertex_colors", "colors")
    else:
        colors = getattr(visual, f"{visual.kind}_colors", None)
    return vertices, faces, colors if colors is not None and np.size(colors) > 0 else None


def first_of(source: Any, *names: str) -> Any:
    return next((getattr(source, name) for name in names if hasattr(source, name)), None)
