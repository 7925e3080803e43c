//! The viewer's keys. The names are those of the configuration file, and must not change.

use crate::document::playback::PlayAction::{self, NextClip, Pause, Speed, Step};
use crate::ui::keymap::{KeyTable, bind};
use crate::view::asset::AssetAction::{self, Backdrop, Lights, NextCamera, NextField, NextVariant, Skeleton};
use crate::view::controls::CameraAction::{self, Face, Pan, Projection, Reset, Turn, Zoom};
use crate::view::look::LookAction::{self, *};

/// What a key asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewerAction {
    Camera(CameraAction),
    Look(LookAction),
    Play(PlayAction),
    Asset(AssetAction),
    UvLayout,
    CollisionShapes,
    NextPage,
    Spin,
    ResetAll,
    SwitchUp,
    Axes,
    Bounds,
    Panel,
    Measure,
    FlipVersions,
    BothVersions,
    NextModel(isize),
    Together,
    Gallery,
    NextMode,
    Save,
    CopyCommand,
    Help,
    /// Closes whatever is open.
    Escape,
    Quit,
}

use ViewerAction::*;

#[rustfmt::skip]
pub const VIEWER_KEYS: KeyTable<ViewerAction> = &[
    ("Keys", &[
        bind("orbit, or drag", &[
            ("orbit-left", "left h", Camera(Turn(-1, 0))), ("orbit-down", "down j", Camera(Turn(0, -1))),
            ("orbit-up", "up k", Camera(Turn(0, 1))), ("orbit-right", "right l", Camera(Turn(1, 0))),
        ]),
        bind("zoom, or wheel", &[("zoom-in", "+ =", Camera(Zoom(1))), ("zoom-out", "- _", Camera(Zoom(-1)))]),
        bind("spin", &[("spin", "space", Spin)]),
        bind("reset the camera", &[("reset-camera", "r", Camera(Reset))]),
        bind("wireframe: over the surface, alone, see-through", &[("wireframe", "w", Look(Wireframe))]),
        bind("culling: back faces, none, front faces", &[("cull", "c", Look(Culling))]),
        bind("depth", &[("depth", "d", Look(Depth))]),
        bind("a sharper picture, and other output modes", &[("mode", "m", NextMode)]),
        bind("panel: facts, objects, printing, joints; next page", &[("panel", "i", Panel), ("next-page", "I", NextPage)]),
        bind("next model; previous", &[("next-model", "tab", NextModel(1)), ("previous-model", "shift+tab", NextModel(-1))]),
        bind("this help", &[("help", "?", Help)]),
        bind("quit", &[("quit", "q", Quit)]),
    ]),
    ("Camera", &[
        bind("pan, or drag with the right button or Alt", &[
            ("pan-left", "shift+left H", Camera(Pan(-1, 0))), ("pan-down", "shift+down J", Camera(Pan(0, -1))),
            ("pan-up", "shift+up K", Camera(Pan(0, 1))), ("pan-right", "shift+right L", Camera(Pan(1, 0))),
        ]),
        bind("a double click orbits around that point", &[]),
        bind("look from the front; back", &[("front", "1", Camera(Face(0.0, 0.0))), ("back", "2", Camera(Face(180.0, 0.0)))]),
        bind("look from the right; left", &[("right", "3", Camera(Face(90.0, 0.0))), ("left", "4", Camera(Face(270.0, 0.0)))]),
        bind("look from the top; bottom", &[("top", "5", Camera(Face(0.0, 90.0))), ("bottom", "6", Camera(Face(0.0, -90.0)))]),
        bind("parallel (orthographic) projection", &[("ortho", "o", Camera(Projection))]),
        bind("next up axis", &[("up", "u", SwitchUp)]),
        bind("reset the camera, the picture and the light", &[("reset-all", "R", ResetAll)]),
        bind("show and copy the command line for this picture", &[("copy-command", "y", CopyCommand)]),
        bind("save a picture", &[("save", "p", Save)]),
    ]),
    ("Picture and light", &[
        bind("shading", &[("shading", "s", Look(Shading))]),
        bind("normals: lines, colours, off", &[("normals", "n", Look(Normals))]),
        bind("views: defects, overhang, thickness, objects, UV...", &[
            ("next-view", "v", Look(NextView(1))), ("previous-view", "V", Look(NextView(-1))),
        ]),
        bind("z-buffer or painter's algorithm", &[("painter", "z", Look(Painter))]),
        bind("lines along creases and silhouettes", &[("edges", "E", Look(Edges))]),
        bind("textures", &[("textures", "t", Look(Textures))]),
        bind("turn the light", &[("light-left", "[", Look(Light(-1, 0))), ("light-right", "]", Look(Light(1, 0)))]),
        bind("lower the light; raise it", &[("light-down", "{", Look(Light(0, -1))), ("light-up", "}", Look(Light(0, 1)))]),
        bind("shadows", &[("shadows", "S", Look(Shadows))]),
        bind("ambient occlusion", &[("occlusion", "O", Look(Occlusion))]),
        bind("ground", &[("ground", "G", Look(Ground))]),
    ]),
    ("Inspect", &[
        bind("axes and scale bar", &[("axes", "a", Axes)]),
        bind("bounding box and dimensions", &[("bounds", "b", Bounds)]),
        bind("ruler: measure a distance or a hole's diameter", &[("measure", "e", Measure)]),
        bind("section along x, y or z; its other side", &[("section", "x", Look(SectionAxis)), ("section-side", "X", Look(SectionSide))]),
        bind("move the section", &[("section-back", ",", Look(SectionMove(-1))), ("section-forward", ".", Look(SectionMove(1)))]),
        bind("all the files together in one scene", &[("together", "T", Together)]),
        bind("the files as a grid of thumbnails", &[("grid", "g", Gallery)]),
        bind("diff: old or new; both", &[("flip-versions", "f", FlipVersions), ("both-versions", "F", BothVersions)]),
        bind("close the ruler or the panel, or cancel a load", &[("close", "esc", Escape)]),
    ]),
    ("Animation, assets and point clouds", &[
        bind("play or pause", &[("pause", "P", Play(Pause))]),
        bind("next clip", &[("next-clip", "A", Play(NextClip))]),
        bind("step back; forward", &[("step-back", "<", Play(Step(-1))), ("step-forward", ">", Play(Step(1)))]),
        bind("slower; faster", &[("slower", "(", Play(Speed(-1))), ("faster", ")", Play(Speed(1)))]),
        bind("the file's own cameras", &[("next-camera", "C", Asset(NextCamera))]),
        bind("the file's own lights", &[("lights", "*", Asset(Lights))]),
        bind("the environment as backdrop", &[("backdrop", "#", Asset(Backdrop))]),
        bind("material variants", &[("next-variant", "W", Asset(NextVariant))]),
        bind("each material channel alone", &[("next-channel", "M", Look(NextChannel))]),
        bind("UV layout over its texture", &[("uv-layout", "U", UvLayout)]),
        bind("skeleton, or a robot's link frames", &[("skeleton", "B", Asset(Skeleton))]),
        bind("a robot's collision shapes", &[("collision", "Z", CollisionShapes)]),
        bind("colour by a field, or by height", &[("color-by", "D", Asset(NextField))]),
        bind("smaller points; larger", &[("smaller-points", "9", Look(PointSize(-1))), ("larger-points", "0", Look(PointSize(1)))]),
    ]),
];
