//! From key and mouse events to a steady push.
//!
//! Most terminals never report a release. They send a held key once, again after up to two thirds of
//! a second, and then quickly. So a first press pushes gently for that long, which makes a tap a
//! short step and leaves no halt in a hold, and each repeat pushes fully until the next is overdue.

use crossterm::event::{KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use glam::{Vec2, Vec3};

use super::body::Push;
use crate::session::InputContext;

/// Steps until the slowest usual keyboard starts to repeat.
const FIRST_REPEAT: u32 = 42;
/// Steps until a repeat is overdue, with room for a link's jitter.
const NEXT_REPEAT: u32 = 9;
/// How hard a first press pushes, at its start and at its end.
const FIRST_PRESS_STRENGTH: [f32; 2] = [0.35, 0.12];
/// The steps that the briefest press counts for, where releases are reported.
const LEAST_PRESS_STEPS: u32 = 3;
/// Degrees that a drag across the picture's height turns.
const DRAG: f32 = 100.0;

/// What a key can do to the body. Opposites are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Movement {
    Right,
    Left,
    Rise,
    Sink,
    Forward,
    Back,
    TurnRight,
    TurnLeft,
    LookUp,
    LookDown,
}

const MOTIONS: usize = Movement::LookDown as usize + 1;
const TRANSLATIONS: usize = Movement::TurnRight as usize;

/// A key that counts as down.
#[derive(Clone, Copy, Default)]
struct HeldKey {
    steps_left: u32,
    is_gentle: bool,
}

impl HeldKey {
    const UNTIL_RELEASE: Self = Self::full(u32::MAX);

    const fn full(steps_left: u32) -> Self {
        Self { steps_left, is_gentle: false }
    }

    fn strength(self) -> f32 {
        match self.steps_left {
            0 => 0.0,
            left if self.is_gentle => {
                FIRST_PRESS_STRENGTH[1]
                    + (FIRST_PRESS_STRENGTH[0] - FIRST_PRESS_STRENGTH[1]) * left as f32 / FIRST_REPEAT as f32
            }
            _ => 1.0,
        }
    }

    fn release(&mut self) {
        *self = Self::full(LEAST_PRESS_STEPS.saturating_sub(u32::MAX - self.steps_left));
    }
}

/// What is being held.
#[derive(Default)]
pub struct HeldControls {
    holds: [HeldKey; MOTIONS],
    /// Where the mouse was last.
    pointer: Option<Vec2>,
}

impl HeldControls {
    pub fn key(&mut self, motion: Movement, kind: KeyEventKind, reports_releases: bool) {
        let at = motion as usize;
        match kind {
            KeyEventKind::Release => self.holds[at].release(),
            _ if reports_releases => self.holds[at] = HeldKey::UNTIL_RELEASE,
            _ => self.repeat(at),
        }
    }

    fn repeat(&mut self, at: usize) {
        let is_first = self.holds[at].steps_left == 0;
        let hold =
            HeldKey { steps_left: if is_first { FIRST_REPEAT } else { NEXT_REPEAT }, is_gentle: is_first };
        (self.holds[at], self.holds[at ^ 1]) = (hold, HeldKey::default());
        // Only the last key repeats, so one that was walking is taken to stay down through a turn.
        if at >= TRANSLATIONS {
            let walking = self.holds[..TRANSLATIONS].iter_mut().filter(|other| other.strength() == 1.0);
            walking.for_each(|other| other.steps_left = other.steps_left.max(hold.steps_left));
        }
    }

    /// Takes a mouse event, and returns the degrees that it turns the view, right and up.
    pub fn mouse(&mut self, mouse: &MouseEvent, context: &InputContext) -> Vec2 {
        let at = context.position(mouse.column, mouse.row) * Vec2::new(context.aspect, -1.0);
        let (forward, back) = (Movement::Forward as usize, Movement::Back as usize);
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Right) => self.holds[forward] = HeldKey::UNTIL_RELEASE,
            MouseEventKind::Up(MouseButton::Right) => self.holds[forward].release(),
            MouseEventKind::ScrollUp => self.holds[forward] = HeldKey::full(NEXT_REPEAT),
            MouseEventKind::ScrollDown => self.holds[back] = HeldKey::full(NEXT_REPEAT),
            _ => {}
        }
        let from = self.pointer.take().filter(|_| matches!(mouse.kind, MouseEventKind::Drag(_)));
        self.pointer = Some(at);
        from.map_or(Vec2::ZERO, |from| (at - from) * DRAG)
    }

    pub fn is_idle(&self) -> bool {
        self.holds.iter().all(|hold| hold.steps_left == 0)
    }

    /// The push for the next step.
    pub fn step(&mut self) -> Push {
        let axis = |toward: Movement| {
            self.holds[toward as usize].strength() - self.holds[toward as usize + 1].strength()
        };
        let push = Push {
            travel: Vec3::from([Movement::Right, Movement::Rise, Movement::Forward].map(axis)),
            turn: Vec2::from([Movement::TurnRight, Movement::LookUp].map(axis)),
        };
        self.holds.iter_mut().for_each(|hold| hold.steps_left = hold.steps_left.saturating_sub(1));
        push
    }
}
