//! The lesson in the interactive loop.

use std::time::Duration;

use crossterm::event::{Event, KeyEventKind};
use glam::Vec2;
use rastty::{Grid, Presenter, Stats, Style};

use super::lesson::Lesson;
use super::steps::Step;
use crate::export::source::FrameSource;
use crate::session::{Activity, App, Flow, FrameMetrics, FrameRequest, InputContext, Shot};
use crate::ui::keymap::{KeyTable, Keymap, bind};
use crate::view::controls::ZOOM_STEP;
use crate::view::mouse::{Gesture, Mouse};

const TURN_STEP: f32 = 7.5;
const SPIN_DEGREES_A_SECOND: f32 = 30.0;

#[derive(Clone, Copy)]
enum LearnAction {
    Go(isize),
    Turn(f32, f32),
    Zoom(f32),
    MoveCursor(f32, f32),
    Inspect,
    Spin,
    Close,
    Quit,
}

use LearnAction::*;

#[rustfmt::skip]
const LEARN_KEYS: KeyTable<LearnAction> = &[("", &[
    bind("next, back", &[("next", "n enter tab", Go(1)), ("back", "b backspace shift+tab", Go(-1))]),
    bind("orbit", &[("left", "left", Turn(-1.0, 0.0)), ("down", "down", Turn(0.0, -1.0)), ("up", "up", Turn(0.0, 1.0)), ("right", "right", Turn(1.0, 0.0))]),
    bind("zoom", &[("zoom-in", "+ =", Zoom(ZOOM_STEP)), ("zoom-out", "- _", Zoom(1.0 / ZOOM_STEP))]),
    bind("or click: pick", &[
        ("pick-up", "w", MoveCursor(0.0, -1.0)), ("pick-left", "a", MoveCursor(-1.0, 0.0)),
        ("pick-down", "s", MoveCursor(0.0, 1.0)), ("pick-right", "d", MoveCursor(1.0, 0.0)),
    ]),
    bind("quit", &[("quit", "q", Quit)]),
    bind("", &[("inspect", "i", Inspect), ("spin", "space", Spin), ("close", "esc", Close)]),
    bind("", &[("h", "h", Turn(-1.0, 0.0)), ("j", "j", Turn(0.0, -1.0)), ("k", "k", Turn(0.0, 1.0)), ("l", "l", Turn(1.0, 0.0))]),
])];

pub struct LearnApp {
    lesson: Lesson,
    keymap: Keymap<LearnAction>,
    mouse: Mouse,
    spins: bool,
    has_changed: bool,
}

impl LearnApp {
    pub fn new(lesson: Lesson) -> Self {
        Self {
            lesson,
            keymap: Keymap::new(LEARN_KEYS),
            mouse: Mouse::default(),
            spins: false,
            has_changed: true,
        }
    }
}

impl App for LearnApp {
    fn input(&mut self, event: &Event, context: &InputContext) -> Flow {
        let lesson = &mut self.lesson;
        let action = match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.keymap.action(key),
            Event::Mouse(mouse) => match self.mouse.read(mouse, context) {
                Some(Gesture::Turn(by)) => Some(Turn(by.x / TURN_STEP, by.y / TURN_STEP)),
                Some(Gesture::Zoom(factor)) => Some(Zoom(factor)),
                Some(Gesture::Click(_) | Gesture::DoubleClick) => {
                    lesson.point_at(mouse.column.into(), mouse.row.into());
                    None
                }
                _ => return Flow::Continue,
            },
            _ => None,
        };
        match action {
            Some(Go(by)) => {
                lesson.step =
                    Step::all()[(lesson.step as isize + by).rem_euclid(Step::all().len() as isize) as usize]
            }
            Some(Turn(right, up)) => lesson.orbit.turn(-right * TURN_STEP, -up * TURN_STEP),
            Some(Zoom(factor)) => lesson.zoom = (lesson.zoom * factor).clamp(0.2, 50.0),
            Some(MoveCursor(right, down)) => lesson.move_cursor(Vec2::new(right, down)),
            Some(Inspect) => lesson.is_inspecting ^= true,
            Some(Close) => lesson.is_inspecting = false,
            Some(Spin) => self.spins ^= true,
            Some(Quit) => return Flow::Quit,
            None => {}
        }
        self.has_changed = true;
        Flow::Continue
    }

    fn advance(&mut self, elapsed: Duration) -> Activity {
        let has_changed = std::mem::take(&mut self.has_changed);
        if self.spins {
            self.lesson.orbit.turn(SPIN_DEGREES_A_SECOND * elapsed.as_secs_f32(), 0.0);
            Activity::Moving
        } else if has_changed {
            Activity::Changed
        } else {
            Activity::Resting
        }
    }

    fn shot(&mut self, _: &FrameRequest) -> Option<Shot<'_>> {
        None
    }

    fn paint(&mut self, request: &FrameRequest, presenter: &mut Presenter) -> Stats {
        self.lesson.draw(0.0, presenter, request.target, request.quality)
    }

    fn annotate(&mut self, grid: &mut Grid, _: &FrameMetrics) {
        self.lesson.annotate(grid);
        let row = grid.rows().saturating_sub(1);
        grid.fill(0, row, grid.columns(), 1, Style::PANEL);
        self.keymap.draw_hints(grid, 0, row);
    }
}
