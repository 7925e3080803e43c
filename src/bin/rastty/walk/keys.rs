//! The walker's keys. The names are those of the configuration file, and must not change.

use super::controls::Movement::{self, Back, Forward, LookDown, LookUp, Rise, Sink, TurnLeft, TurnRight};
use crate::ui::keymap::{KeyTable, bind};
use crate::view::look::LookAction;

/// What a key asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WalkAction {
    Move(Movement),
    Look(LookAction),
    /// Doubles or halves the speed.
    Speed(i32),
    Circle,
    Reset,
    Menu,
    NextMode,
    Help,
    /// Closes whatever is open.
    Escape,
    Quit,
}

/// What a key asks of the menu of nights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuAction {
    Choose(isize),
    Begin,
}

use WalkAction::*;

/// Letters count in either case.
#[rustfmt::skip]
pub const WALK_KEYS: KeyTable<WalkAction> = &[("Keys", &[
    bind("forward, or wheel, or hold the right button", &[("forward", "w up", Move(Forward))]),
    bind("back", &[("back", "s down", Move(Back))]),
    bind("step aside", &[("left", "a", Move(Movement::Left)), ("right", "d", Move(Movement::Right))]),
    bind("turn, or drag", &[("turn-left", "left j", Move(TurnLeft)), ("turn-right", "right l", Move(TurnRight))]),
    bind("look up; down", &[("look-up", "i pageup", Move(LookUp)), ("look-down", "k pagedown", Move(LookDown))]),
    bind("rise; sink, in a model", &[("rise", "e", Move(Rise)), ("sink", "c", Move(Sink))]),
    bind("faster; slower", &[("faster", "+ =", Speed(1)), ("slower", "-", Speed(-1))]),
    bind("circle the middle", &[("circle", "space", Circle)]),
    bind("back to the start", &[("reset", "r", Reset)]),
    bind("wireframe; depth; normals", &[
        ("wireframe", "1", Look(LookAction::Wireframe)), ("depth", "2", Look(LookAction::Depth)),
        ("normals", "3", Look(LookAction::Normals)),
    ]),
    bind("shading; culling; painter's algorithm", &[
        ("shading", "4", Look(LookAction::Shading)), ("cull", "5", Look(LookAction::Culling)),
        ("painter", "6", Look(LookAction::Painter)),
    ]),
    bind("other views; textures", &[("next-view", "v", Look(LookAction::NextView(1))), ("textures", "t", Look(LookAction::Textures))]),
    bind("output mode", &[("mode", "m", NextMode)]),
    bind("choose a night; close the list", &[("nights", "n tab", Menu), ("close", "esc", Escape)]),
    bind("this help", &[("help", "?", Help)]),
    bind("quit", &[("quit", "q", Quit)]),
])];

/// While the menu is open, these come first.
#[rustfmt::skip]
pub const MENU_KEYS: KeyTable<MenuAction> = &[("", &[
    bind("choose", &[("up", "up w", MenuAction::Choose(-1)), ("down", "down s", MenuAction::Choose(1))]),
    bind("begin", &[("begin", "enter space", MenuAction::Begin)]),
])];
