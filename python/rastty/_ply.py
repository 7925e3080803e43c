"""Checking arrays, and writing them as binary PLY."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

# A PLY element's columns: the declaration of each in the header, and its data.
Columns = list[tuple[str, NDArray[Any]]]
# The bytes of a file, in pieces that need not be copied together.
Chunks = list[memoryview]

CHANNELS = ("red", "green", "blue", "alpha")
TAKEN_NAMES = {"x", "y", "z", "nx", "ny", "nz", *CHANNELS}
MOST_CORNERS = 255


def ply(vertices: Any, faces: Any, colors: Any, fields: Mapping[str, Any]) -> Chunks:
    points = as_numbers("vertices", vertices)
    if points.ndim != 2 or points.shape[1] != 3 or len(points) == 0:
        raise ValueError(f"vertices must have shape (N, 3) with N at least 1, not {points.shape}")
    # Only doubles keep a survey's large coordinates.
    kind, dtype = ("float", "<f4") if points.dtype.itemsize <= 4 else ("double", "<f8")
    declaration = "\n".join(f"property {kind} {axis}" for axis in "xyz")
    elements: dict[str, Columns] = {"vertex": [(declaration, points.astype(dtype, copy=False))]}
    elements["vertex"] += [field_column(name, values, len(points)) for name, values in fields.items()]
    if faces is not None:
        elements.update(index_element(faces, len(points)))
    if colors is not None:
        add_colors(elements, colors)

    header = ["ply", "format binary_little_endian 1.0"]
    for name, columns in elements.items():
        header += [f"element {name} {len(columns[0][1])}", *(declaration for declaration, _ in columns)]
    text = "\n".join([*header, "end_header", ""]).encode()
    return [memoryview(text), *(rows(columns).reshape(-1).data for columns in elements.values())]


def as_numbers(name: str, data: Any) -> NDArray[Any]:
    if hasattr(data, "detach"):
        # A tensor may carry gradients, lie on a GPU, or be of a type that NumPy lacks.
        data = data.detach().cpu()
        data = data.float() if "bfloat" in str(data.dtype) else data
    try:
        array = np.asarray(data)
    except ValueError as error:
        raise ValueError(f"{name} must be a rectangular array: {error}") from None
    if array.dtype.kind not in "biuf":
        found = type(data).__name__ if array.ndim == 0 else array.dtype
        raise TypeError(f"{name} must hold real numbers, not {found}")
    return array


def field_column(name: str, data: Any, count: int) -> tuple[str, NDArray[Any]]:
    if not isinstance(name, str) or name.split() != [name] or not name.isprintable() or name in TAKEN_NAMES:
        raise ValueError(f"{name!r} cannot name values: use one word that is no axis or colour")
    values = as_numbers("values", data)
    if values.shape not in ((count,), (count, 1)):
        raise ValueError(f"values must have shape ({count},), one for each vertex, not {values.shape}")
    if values.dtype.kind != "f" and np.abs(values.astype(np.float64)).max() < 2**31:
        return f"property int {name}", values.astype("<i4")
    return f"property float {name}", values.astype("<f4", copy=False)


def index_element(faces: Any, count: int) -> dict[str, Columns]:
    indices = as_numbers("faces", faces)
    if indices.size == 0:
        return {}
    if indices.dtype.kind not in "iu":
        raise TypeError(f"faces must hold integers, not {indices.dtype}")
    if indices.ndim != 2 or not 2 <= indices.shape[1] <= MOST_CORNERS:
        raise ValueError(f"faces must have shape (F, K) with K from 2 to {MOST_CORNERS}, not {indices.shape}")
    if indices.min() < 0 or indices.max() >= count:
        wrong = indices.min() if indices.min() < 0 else indices.max()
        raise ValueError(f"faces refer to vertex {wrong}, but the indices run from 0 to {count - 1}")
    indices = indices.astype("<i4", copy=False)
    if indices.shape[1] == 2:
        return {"edge": [("property int vertex1\nproperty int vertex2", indices)]}
    corners = np.full((len(indices), 1), indices.shape[1], np.uint8)
    return {"face": [("property list uchar int vertex_indices", rows([("", corners), ("", indices)]))]}


def add_colors(elements: dict[str, Columns], data: Any) -> None:
    colors = as_numbers("colors", data)
    counts = {name: len(elements[name][0][1]) for name in ("vertex", "face") if name in elements}
    if colors.shape in ((3,), (4,)):
        colors = np.broadcast_to(colors, (counts["vertex"], len(colors)))
    owners = [name for name, count in counts.items() if colors.shape in ((count, 3), (count, 4))]
    if not owners:
        wanted = " or ".join(f"({count}, 3 or 4) for each {name}" for name, count in counts.items())
        raise ValueError(f"colors must have shape {wanted}, not {colors.shape}")
    top = 1 if colors.dtype.kind in "fb" else 255
    # Arithmetic may leave a float a little outside.
    if not (colors.min() >= -0.01 and colors.max() <= top + 0.01):
        raise ValueError(
            f"colors of type {colors.dtype} run from 0 to {top}, not {colors.min()} to {colors.max()}"
        )
    scaled = colors
    if top == 1:
        scaled = np.multiply(colors, 255, dtype=np.float32)
        scaled += 0.5
        scaled.clip(0, 255, out=scaled)
    declaration = "\n".join(f"property uchar {channel}" for channel in CHANNELS[: colors.shape[1]])
    elements[owners[0]].append((declaration, scaled.astype(np.uint8, copy=False)))


def rows(columns: Columns) -> NDArray[np.uint8]:
    """The bytes of the columns side by side, a row for each item."""
    blocks = [np.ascontiguousarray(data).reshape(len(data), -1).view(np.uint8) for _, data in columns]
    if len(blocks) == 1:
        return blocks[0]
    # Copying each column as one opaque item a row is several times faster than `hstack`.
    table = np.empty(len(blocks[0]), [("", f"V{block.shape[1]}") for block in blocks])
    for name, block in zip(table.dtype.names or (), blocks):
        table[name] = block.view(table.dtype[name])[:, 0]
    return table.view(np.uint8).reshape(len(table), -1)
