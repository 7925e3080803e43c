"""The installed package, against geometry and in a pty."""

from __future__ import annotations

import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pytest
import trimesh
from PIL import Image

import rastty

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float32)
HALVES = [[0, 1, 2], [0, 2, 3]]
# The square is 2 across and the view 4 high, so it covers the middle 16x16 pixels.
HEAD_ON: dict[str, Any] = {
    "pixels": (48, 32),
    "eye": (0, 0, 2),
    "fov": 90,
    "ortho": True,
    "shading": "unlit",
    "edges": False,
    "background": "none",
}


@pytest.fixture(autouse=True)
def no_preferences(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


def test_a_square_covers_the_pixels_that_geometry_gives() -> None:
    expected = np.zeros((32, 48, 4), np.uint8)
    expected[8:24, 16:32] = (255, 0, 0, 255)
    for faces in (HALVES, [[0, 1, 2, 3]]):
        for colors in ((255, 0, 0), np.tile([1.0, 0.0, 0.0], (4, 1))):
            assert np.array_equal(rastty.render(SQUARE, faces, colors, **HEAD_ON), expected)


def test_a_picture_is_rgb_by_default_and_can_be_written_to() -> None:
    picture = rastty.render(SQUARE, pixels=(20, 10))
    assert (picture.shape, picture.dtype, picture.flags.writeable) == ((10, 20, 3), np.dtype("u1"), True)


def test_faces_take_their_own_colours() -> None:
    picture = rastty.render(SQUARE, HALVES, [[255, 0, 0], [0, 0, 255]], **HEAD_ON)
    assert (picture[21, 29].tolist(), picture[10, 18].tolist()) == ([255, 0, 0, 255], [0, 0, 255, 255])


def test_values_colour_the_vertices_and_options_win() -> None:
    values = {"across": SQUARE[:, 0] * 0.3, "up": SQUARE[:, 1] * 0.3}
    # Large enough for the legend to stay clear of the square, which covers the middle 64x64 pixels.
    options = {**HEAD_ON, "pixels": (128, 128)}
    across = rastty.render(SQUARE, HALVES, values=values, **options).astype(int)
    up = rastty.render(SQUARE, HALVES, values=values, color_by="up", **options).astype(int)
    assert abs(across[90, 36] - across[40, 36]).max() < 3 < abs(across[90, 36] - across[90, 90]).max()
    assert abs(up[90, 36] - up[90, 90]).max() < 3 < abs(up[90, 36] - up[40, 36]).max()


def test_a_list_repeats_an_option_that_takes_one_value() -> None:
    def ink(hidden: list[int]) -> int:
        picture = rastty.render(
            SQUARE, values={"class": [1, 2, 3, 3]}, hide_class=hidden, no_legend=True, **HEAD_ON
        )
        return int(np.count_nonzero(picture[..., 3]))

    assert ink([]) > ink([1]) > ink([1, 2]) > 0


def test_layouts_and_types_of_array_give_one_picture() -> None:
    class Tensor:
        dtype = "float32"

        def detach(self) -> Any:
            return SimpleNamespace(cpu=lambda: SQUARE)

    expected = rastty.render(SQUARE, HALVES, **HEAD_ON)
    far_away = SQUARE.astype(np.float64) + 1e9
    for vertices in (SQUARE.tolist(), np.asfortranarray(SQUARE), SQUARE.astype(">i2"), far_away, Tensor()):
        assert np.array_equal(rastty.render(vertices, HALVES, **HEAD_ON), expected)


def test_objects_of_other_libraries_bring_their_colours() -> None:
    green = np.tile(np.array([0, 255, 0], np.uint8), (4, 1))
    mesh = trimesh.Trimesh(SQUARE, HALVES, vertex_colors=green)
    texture = trimesh.visual.TextureVisuals(uv=SQUARE[:, :2], image=Image.new("RGB", (2, 2), "lime"))
    like_open3d = SimpleNamespace(vertices=SQUARE, triangles=np.array(HALVES), vertex_colors=green / 255)
    for source in (mesh, trimesh.Scene(mesh), trimesh.Trimesh(SQUARE, HALVES, visual=texture), like_open3d):
        red, lime, blue, alpha = rastty.render(source, **HEAD_ON)[16, 24]
        assert (red, blue, alpha) == (0, 0, 255) and lime > 100
    assert rastty.render(trimesh.PointCloud(SQUARE, green), **HEAD_ON)[..., 1].max() > 100


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"vertices": SQUARE.T}, ValueError, r"\(N, 3\).*\(3, 4\)"),
        ({"vertices": np.zeros((0, 3))}, ValueError, "at least 1"),
        ({"vertices": None}, TypeError, "NoneType"),
        ({"vertices": SQUARE.astype(complex)}, TypeError, "real numbers"),
        ({"faces": [[0, 1, 4]]}, ValueError, "vertex 4"),
        ({"faces": [[0, 1, -1]]}, ValueError, "vertex -1"),
        ({"faces": [[0.0, 1.0, 2.0]]}, TypeError, "integers"),
        ({"colors": np.zeros((5, 3))}, ValueError, "for each vertex"),
        ({"colors": np.full((4, 3), 200.0)}, ValueError, "from 0 to 1"),
        ({"values": [1, 2]}, ValueError, r"\(4,\)"),
        ({"values": {"a\nelement b": [1, 2, 3, 4]}}, ValueError, "cannot name"),
        ({"yav": 3}, ValueError, "--yav"),
        ({"fov": 500}, ValueError, "179"),
        ({"vertices": "missing.obj"}, rastty.RasttyError, "missing.obj"),
    ],
)
def test_mistakes_are_named(arguments: dict[str, Any], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        rastty.render(**{"vertices": SQUARE, **arguments})


def test_without_a_terminal_show_prints_a_frame(capfd: pytest.CaptureFixture[str]) -> None:
    rastty.show(SQUARE, HALVES, size=(20, 6), mode="ascii", color="none")
    assert len(capfd.readouterr().out.splitlines()) == 6


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
@pytest.mark.parametrize("ending", ["q", "\x03", "signal"])
def test_the_viewer_opens_at_a_debuggers_prompt_and_gives_the_terminal_back(ending: str) -> None:
    import fcntl
    import pty
    import termios

    master, slave = pty.openpty()
    modes = termios.tcgetattr(master)
    seen = bytearray()

    def wait_for(text: bytes) -> None:
        deadline = time.monotonic() + 30
        while text not in seen:
            assert time.monotonic() < deadline, bytes(seen[-500:])
            if select.select([master], [], [], 0.1)[0]:
                seen.extend(os.read(master, 1 << 16))
        del seen[: seen.index(text) + len(text)]

    with subprocess.Popen(
        [sys.executable, "-c", "import rastty, pdb; pdb.Pdb(nosigint=True).set_trace()\nprint('the', 'end')"],
        stdin=slave,
        stdout=slave,
        stderr=slave,
        env={**os.environ, "TERM": "xterm"},
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    ) as python:
        try:
            wait_for(b"(Pdb)")
            os.write(master, b"rastty.show([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])\n")
            wait_for(b"tris")
            if ending == "signal":
                python.send_signal(signal.SIGINT)
            else:
                os.write(master, ending.encode())
            wait_for(b"\x1b[?1049l")
            wait_for(b"(Pdb)")
            os.write(master, b"continue\n")
            wait_for(b"the end")
            assert python.wait() == 0 and termios.tcgetattr(master) == modes
        finally:
            python.kill()
            os.close(master)
            os.close(slave)
