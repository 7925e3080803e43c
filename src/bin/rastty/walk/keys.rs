//! The walker's keys. These tables feed both dispatch and help.

use crossterm::event::KeyCode::{Down, Enter, Esc, Left, PageDown, PageUp, Right, Tab, Up};

use super::controls::Motion::{self, Back, Forward, LookDown, LookUp, Rise, Sink, TurnLeft, TurnRight};
use crate::session::Key::{Char, Plain};
use crate::session::{Keymap, bind};
use crate::viewer::LookAction;

/// What a key asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Move(Motion),
    Look(LookAction),
    /// Doubles or halves the speed.
    Speed(i32),
    Circle,
    Reset,
    Menu,
    NextMode,
    Help,
    /// Closes whatever is open, or else quits.
    Escape,
    Quit,
}

/// What a key asks of the menu of nights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuAction {
    Choose(isize),
    Begin,
}

use Action::*;

/// Letters count in either case.
#[rustfmt::skip]
pub const KEYS: Keymap<Action> = Keymap(&[
    ("Move", &[
        bind("w s ↑↓", "forward, back; or wheel,", &[
            (Char('w'), Move(Forward)), (Char('s'), Move(Back)), (Plain(Up), Move(Forward)), (Plain(Down), Move(Back)),
        ]),
        bind("", "or hold the right button", &[]),
        bind("a d", "step aside", &[(Char('a'), Move(Motion::Left)), (Char('d'), Move(Motion::Right))]),
        bind("←→ j l", "turn, or drag", &[
            (Plain(Left), Move(TurnLeft)), (Plain(Right), Move(TurnRight)),
            (Char('j'), Move(TurnLeft)), (Char('l'), Move(TurnRight)),
        ]),
        bind("i k", "look up, down; or PgUp, PgDn", &[
            (Char('i'), Move(LookUp)), (Char('k'), Move(LookDown)),
            (Plain(PageUp), Move(LookUp)), (Plain(PageDown), Move(LookDown)),
        ]),
        bind("e c", "rise, sink, in a model", &[(Char('e'), Move(Rise)), (Char('c'), Move(Sink))]),
        bind("+ -", "faster, slower", &[(Char('+'), Speed(1)), (Char('='), Speed(1)), (Char('-'), Speed(-1))]),
        bind("space", "circle the middle", &[(Char(' '), Circle)]),
        bind("r", "back to the start", &[(Char('r'), Reset)]),
    ]),
    ("Picture", &[
        bind("1 2 3", "wireframe; depth; normals", &[
            (Char('1'), Look(LookAction::Wireframe)), (Char('2'), Look(LookAction::Depth)),
            (Char('3'), Look(LookAction::Normals)),
        ]),
        bind("4 5 6", "shading; culling; painter's", &[
            (Char('4'), Look(LookAction::Shading)), (Char('5'), Look(LookAction::Culling)),
            (Char('6'), Look(LookAction::Painter)),
        ]),
        bind("v t", "other views; textures", &[
            (Char('v'), Look(LookAction::NextView(1))), (Char('t'), Look(LookAction::Textures)),
        ]),
        bind("m", "output mode", &[(Char('m'), NextMode)]),
    ]),
    ("Program", &[
        bind("n Tab", "choose a night", &[(Char('n'), Menu), (Plain(Tab), Menu)]),
        bind("?", "this help", &[(Char('?'), Help)]),
        bind("q Esc", "quit", &[(Char('q'), Quit), (Plain(Esc), Escape)]),
    ]),
]);

/// While the menu is open, these come first.
#[rustfmt::skip]
pub const MENU_KEYS: Keymap<MenuAction> = Keymap(&[("", &[
    bind("↑↓", "choose", &[
        (Plain(Up), MenuAction::Choose(-1)), (Plain(Down), MenuAction::Choose(1)),
        (Char('w'), MenuAction::Choose(-1)), (Char('s'), MenuAction::Choose(1)),
    ]),
    bind("Enter", "begin", &[(Plain(Enter), MenuAction::Begin), (Char(' '), MenuAction::Begin)]),
    bind("q", "quit", &[]),
])]);
