//! A viewer on a screen of 80x24, with the means to drive it.

use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use glam::{Vec2, Vec3};
use rastty::{Camera, Format, Quality};

use crate::document::loader::Loader;
use crate::session::{Activity, App, Flow, FrameComposer};
use crate::terminal::Waker;
use crate::viewer::playlist::Playlist;
use crate::viewer::source::ModelSource;
use crate::viewer::state::Viewer;

pub const FRAME: Duration = Duration::from_millis(20);

/// A viewer and a screen, with the loop's part played by the test.
pub struct Harness {
    pub viewer: Viewer,
    pub composer: FrameComposer,
}

impl Harness {
    pub fn of(sources: Vec<ModelSource>) -> Self {
        let waker = Waker::default();
        let viewer = Viewer::new(Playlist::new(sources, 0, false, &waker), &Loader::default(), &waker);
        let mut harness = Self { viewer, composer: FrameComposer::new(Format::default(), 80, 24) };
        harness.pass(Duration::ZERO);
        harness
    }

    pub fn showing(name: &str) -> Self {
        Self::of(vec![ModelSource::file(name.as_ref(), &Loader::default())])
    }

    /// Waits for any load, lets time pass, and draws.
    pub fn pass(&mut self, time: Duration) -> Activity {
        self.viewer.receive(Duration::MAX);
        let activity = self.viewer.advance(time);
        self.composer.frame(&mut self.viewer, Quality::Moving);
        activity
    }

    pub fn send(&mut self, event: Event) -> Flow {
        let flow = self.viewer.input(&event, &self.composer.context());
        self.pass(Duration::ZERO);
        flow
    }

    pub fn press(&mut self, code: KeyCode) -> Flow {
        self.send(Event::Key(code.into()))
    }

    pub fn keys(&mut self, keys: &str) -> &mut Self {
        keys.chars().for_each(|key| assert_eq!(self.press(KeyCode::Char(key)), Flow::Continue));
        self
    }

    pub fn mouse(&mut self, kind: MouseEventKind, [column, row]: [u16; 2], modifiers: KeyModifiers) {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers }));
    }

    pub fn drag(&mut self, button: MouseButton, modifiers: KeyModifiers, from: [u16; 2], to: [u16; 2]) {
        self.mouse(MouseEventKind::Down(button), from, modifiers);
        self.mouse(MouseEventKind::Drag(button), to, modifiers);
        self.mouse(MouseEventKind::Up(button), to, modifiers);
    }

    pub fn click(&mut self, cell: [u16; 2]) {
        self.drag(MouseButton::Left, KeyModifiers::NONE, cell, cell);
    }

    pub fn camera(&self) -> Camera {
        self.viewer.view.controls.camera()
    }

    /// Where a point of the scene is, in cells.
    pub fn place(&self, point: Vec3) -> Vec2 {
        self.viewer.view.projector.project(point).unwrap() * Vec2::new(80.0, 23.0)
    }

    /// Lets work in the background end.
    #[track_caller]
    pub fn until_shown(&mut self, text: &str) {
        for _ in 0..1000 {
            if self.composer.grid().to_string().contains(text) {
                return;
            }
            std::thread::sleep(FRAME);
            self.pass(FRAME);
        }
        self.assert_shows(text);
    }

    #[track_caller]
    pub fn assert_shows(&self, text: &str) {
        let screen = self.composer.grid().to_string();
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
    }
}
