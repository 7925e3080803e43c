//! The viewer's keys. These tables feed both dispatch and help.

use crossterm::event::KeyCode::{BackTab, Down, Enter, Esc, Left, PageDown, PageUp, Right, Tab, Up};

use crate::session::Key::{Char, Plain, Shift};
use crate::session::{Keymap, bind};

/// What a key asks for. Pairs of steps count right and up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Camera(CameraAction),
    Look(LookAction),
    Play(PlayAction),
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
    NextMode,
    Save,
    Help,
    /// Closes whatever is open, or else quits.
    Escape,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraAction {
    Turn(i8, i8),
    Pan(i8, i8),
    Zoom(i8),
    /// Looks from this yaw and pitch.
    Face(f32, f32),
    Projection,
    Reset,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LookAction {
    Shading,
    Wireframe,
    Depth,
    Normals,
    NextView(isize),
    Culling,
    Painter,
    Textures,
    Shadows,
    Occlusion,
    Ground,
    Light(i8, i8),
    SectionAxis,
    SectionSide,
    SectionMove(i8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayAction {
    Pause,
    Step(i8),
    Speed(i8),
    NextClip,
}

/// What a key asks of the open panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelAction {
    Move(isize),
    Hide,
    Alone,
}

/// What a key asks of the ruler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RulerAction {
    Move(i8, i8),
    Pick,
}

use Action::*;
use CameraAction::*;
use LookAction::*;
use PlayAction::*;

#[rustfmt::skip]
pub const KEYS: Keymap<Action> = Keymap(&[
    ("Camera", &[
        bind("←↑↓→ hjkl", "orbit, or drag", &[
            (Plain(Left), Camera(Turn(-1, 0))), (Plain(Right), Camera(Turn(1, 0))),
            (Plain(Up), Camera(Turn(0, 1))), (Plain(Down), Camera(Turn(0, -1))),
            (Char('h'), Camera(Turn(-1, 0))), (Char('l'), Camera(Turn(1, 0))),
            (Char('k'), Camera(Turn(0, 1))), (Char('j'), Camera(Turn(0, -1))),
        ]),
        bind("HJKL", "pan, or Shift+arrows,", &[
            (Shift(Left), Camera(Pan(-1, 0))), (Shift(Right), Camera(Pan(1, 0))),
            (Shift(Up), Camera(Pan(0, 1))), (Shift(Down), Camera(Pan(0, -1))),
            (Char('H'), Camera(Pan(-1, 0))), (Char('L'), Camera(Pan(1, 0))),
            (Char('K'), Camera(Pan(0, 1))), (Char('J'), Camera(Pan(0, -1))),
        ]),
        bind("", "or right- or Alt-drag", &[]),
        bind("+ -", "zoom, or wheel", &[
            (Char('+'), Camera(Zoom(1))), (Char('='), Camera(Zoom(1))),
            (Char('-'), Camera(Zoom(-1))), (Char('_'), Camera(Zoom(-1))),
        ]),
        bind("click×2", "orbit around that point", &[]),
        bind("1-6", "look along an axis", &[
            (Char('1'), Camera(Face(0.0, 0.0))), (Char('2'), Camera(Face(180.0, 0.0))),
            (Char('3'), Camera(Face(90.0, 0.0))), (Char('4'), Camera(Face(270.0, 0.0))),
            (Char('5'), Camera(Face(0.0, 90.0))), (Char('6'), Camera(Face(0.0, -90.0))),
        ]),
        bind("o u", "orthographic; up axis", &[(Char('o'), Camera(Projection)), (Char('u'), SwitchUp)]),
        bind("space", "spin", &[(Char(' '), Spin)]),
        bind("r R", "reset the camera; all", &[(Char('r'), Camera(Reset)), (Char('R'), ResetAll)]),
    ]),
    ("Inspect", &[
        bind("a", "axes and scale bar", &[(Char('a'), Axes)]),
        bind("b", "bounding box", &[(Char('b'), Bounds)]),
        bind("i", "facts and objects", &[(Char('i'), Panel)]),
        bind("e", "measure", &[(Char('e'), Measure)]),
        bind("x X", "section axis; side", &[(Char('x'), Look(SectionAxis)), (Char('X'), Look(SectionSide))]),
        bind(", .", "move the section", &[(Char(','), Look(SectionMove(-1))), (Char('.'), Look(SectionMove(1)))]),
        bind("f F", "diff: old or new; both", &[(Char('f'), FlipVersions), (Char('F'), BothVersions)]),
    ]),
    ("Animation", &[
        bind("P A", "play or pause; next clip", &[(Char('P'), Play(Pause)), (Char('A'), Play(NextClip))]),
        bind("< > ( )", "step; slower, faster", &[
            (Char('<'), Play(Step(-1))), (Char('>'), Play(Step(1))),
            (Char('('), Play(Speed(-1))), (Char(')'), Play(Speed(1))),
        ]),
    ]),
    ("Picture", &[
        bind("s", "shading", &[(Char('s'), Look(Shading))]),
        bind("w", "wireframe: over, alone, off", &[(Char('w'), Look(Wireframe))]),
        bind("d", "depth", &[(Char('d'), Look(Depth))]),
        bind("n", "normals: lines, colours, off", &[(Char('n'), Look(Normals))]),
        bind("v V", "defects, overhang, objects,", &[(Char('v'), Look(NextView(1))), (Char('V'), Look(NextView(-1)))]),
        bind("", "UV checker, overdraw", &[]),
        bind("c", "back-face culling", &[(Char('c'), Look(Culling))]),
        bind("z", "z-buffer or painter's", &[(Char('z'), Look(Painter))]),
        bind("t", "textures", &[(Char('t'), Look(Textures))]),
        bind("m", "output mode", &[(Char('m'), NextMode)]),
    ]),
    ("Light", &[
        bind("[ ]", "turn the light", &[(Char('['), Look(Light(-1, 0))), (Char(']'), Look(Light(1, 0)))]),
        bind("{ }", "lower, raise the light", &[(Char('{'), Look(Light(0, -1))), (Char('}'), Look(Light(0, 1)))]),
        bind("S O G", "shadows; occlusion; ground", &[
            (Char('S'), Look(Shadows)), (Char('O'), Look(Occlusion)), (Char('G'), Look(Ground)),
        ]),
    ]),
    ("Program", &[
        bind("Tab", "next model; with Shift, back", &[(Plain(Tab), NextModel(1)), (Plain(BackTab), NextModel(-1))]),
        bind("p", "save a picture", &[(Char('p'), Save)]),
        bind("?", "this help", &[(Char('?'), Help)]),
        bind("q Esc", "quit", &[(Char('q'), Quit), (Plain(Esc), Escape)]),
    ]),
]);

/// While the panel is open, these come first.
#[rustfmt::skip]
pub const PANEL_KEYS: Keymap<PanelAction> = Keymap(&[("", &[
    bind("↑↓", "choose", &[
        (Plain(Up), PanelAction::Move(-1)), (Plain(Down), PanelAction::Move(1)),
        (Plain(PageUp), PanelAction::Move(-10)), (Plain(PageDown), PanelAction::Move(10)),
    ]),
    bind("Enter", "hide", &[(Plain(Enter), PanelAction::Hide)]),
    bind("/", "alone", &[(Char('/'), PanelAction::Alone)]),
])]);

/// While measuring, these come first.
#[rustfmt::skip]
pub const RULER_KEYS: Keymap<RulerAction> = Keymap(&[("", &[
    bind("←↑↓→", "move", &[
        (Plain(Left), RulerAction::Move(-1, 0)), (Plain(Right), RulerAction::Move(1, 0)),
        (Plain(Up), RulerAction::Move(0, 1)), (Plain(Down), RulerAction::Move(0, -1)),
    ]),
    bind("Shift", "faster", &[
        (Shift(Left), RulerAction::Move(-8, 0)), (Shift(Right), RulerAction::Move(8, 0)),
        (Shift(Up), RulerAction::Move(0, 4)), (Shift(Down), RulerAction::Move(0, -4)),
    ]),
    bind("Enter or click", "pick", &[(Plain(Enter), RulerAction::Pick)]),
    bind("Esc", "done", &[]),
])]);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Key;
    use rastty::{Format, Grid};

    #[test]
    fn no_key_is_bound_twice() {
        let keys: Vec<Key> = KEYS.bindings().flat_map(|binding| binding.keys).map(|&(key, _)| key).collect();
        for (index, key) in keys.iter().enumerate() {
            assert!(!keys[..index].contains(key), "{key:?}");
        }
    }

    #[test]
    fn help_fits_80_by_24() {
        assert!(KEYS.draw_help(&mut Grid::new(Format::default(), 80, 24)));
    }
}
