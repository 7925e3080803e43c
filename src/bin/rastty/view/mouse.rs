//! From mouse events to gestures.

use std::time::{Duration, Instant};

use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use glam::Vec2;

use super::controls::ZOOM_STEP;
use crate::session::InputContext;

const DOUBLE_CLICK: Duration = Duration::from_millis(400);
/// Degrees for a drag as long as the picture is high.
const DRAG_TURN: f32 = 160.0;

/// What the mouse has done. Movements count right and up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// In degrees.
    Turn(Vec2),
    /// In picture heights.
    Pan(Vec2),
    Zoom(f32),
    /// A press and release in one cell.
    Click(MouseButton),
    DoubleClick,
}

#[derive(Default)]
pub struct Mouse {
    /// Where a held button was last seen, and whether it has moved.
    held: Option<([u16; 2], bool)>,
    last_click: Option<([u16; 2], Instant)>,
}

impl Mouse {
    pub fn is_dragging(&self) -> bool {
        self.held.is_some_and(|(_, moved)| moved)
    }

    pub fn read(&mut self, event: &MouseEvent, context: &InputContext) -> Option<Gesture> {
        let cell = [event.column, event.row];
        match event.kind {
            MouseEventKind::ScrollUp => Some(Gesture::Zoom(ZOOM_STEP)),
            MouseEventKind::ScrollDown => Some(Gesture::Zoom(ZOOM_STEP.recip())),
            MouseEventKind::Down(_) => {
                self.held = Some((cell, false));
                None
            }
            MouseEventKind::Drag(button) => {
                let (from, _) = self.held.filter(|&(from, _)| from != cell)?;
                self.held = Some((cell, true));
                let moved = context.position(cell[0], cell[1]) - context.position(from[0], from[1]);
                let moved = moved * Vec2::new(context.aspect, -1.0);
                let pans = event.modifiers.intersects(KeyModifiers::ALT | KeyModifiers::SHIFT);
                Some(if pans || button != MouseButton::Left {
                    Gesture::Pan(moved)
                } else {
                    Gesture::Turn(moved * DRAG_TURN)
                })
            }
            MouseEventKind::Up(button) => {
                self.held.take().filter(|&(_, moved)| !moved)?;
                let earlier = self.last_click.take().filter(|&(at, _)| at == cell);
                if button == MouseButton::Left {
                    if earlier.is_some_and(|(_, when)| when.elapsed() < DOUBLE_CLICK) {
                        return Some(Gesture::DoubleClick);
                    }
                    self.last_click = Some((cell, Instant::now()));
                }
                Some(Gesture::Click(button))
            }
            MouseEventKind::Moved => {
                self.held = None;
                None
            }
            MouseEventKind::ScrollLeft | MouseEventKind::ScrollRight => None,
        }
    }
}
