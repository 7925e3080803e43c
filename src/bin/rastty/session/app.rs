//! What the loop asks of a program. None of it needs a terminal.

use std::fmt;
use std::time::Duration;

use crossterm::event::Event;
use glam::Vec2;
use rastty::{Camera, Format, Grid, Model, Presenter, Quality, Settings, Stats, Target};

/// A state machine that the loop feeds with input and time, and draws.
pub trait App {
    /// Takes a key, a mouse event or a resize. The loop keeps Ctrl-C and Ctrl-Z for itself.
    fn input(&mut self, event: &Event, context: &InputContext) -> Flow;

    /// Moves on by the time since the last call, and says what has happened since then.
    ///
    /// It is called before each frame and whenever input, a timer or a [`Waker`](crate::terminal::Waker) has
    /// woken the loop. Time that was spent at [`Activity::Resting`] is not counted.
    fn advance(&mut self, elapsed: Duration) -> Activity;

    /// What to draw. If it is slow, it is drawn on other threads. `None` leaves the picture to [`App::paint`].
    fn shot(&mut self, request: &FrameRequest) -> Option<Shot<'_>>;

    /// Draws a picture that is no single shot. The presenter's framebuffer is clear.
    fn paint(&mut self, _request: &FrameRequest, _presenter: &mut Presenter) -> Stats {
        Stats::default()
    }

    /// Writes the status line and any other text over the picture.
    fn annotate(&mut self, grid: &mut Grid, metrics: &FrameMetrics);

    /// The samples along a pixel's side for a moving frame, in place of the presenter's choice.
    fn moving_aa(&self, _pixels: usize) -> Option<usize> {
        None
    }
}

/// What the loop should do after an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Carry on.
    Continue,
    /// Change to the next mode that the terminal can show.
    NextMode,
    /// Put this on the clipboard.
    Copy(String),
    /// End.
    Quit,
}

/// What a program has done since it was last asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// The picture changes with the clock, so it wants every frame.
    Moving,
    /// The picture has changed once.
    Changed,
    /// The picture is the same until the next input or wake. Its text may have changed.
    Resting,
    /// The same, but it wants to be asked again after this long.
    Waiting(Duration),
    /// It has nothing more to show, and the loop ends.
    Finished,
}

/// The frame about to be drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameRequest {
    /// How much care it gets.
    pub quality: Quality,
    /// Where it goes.
    pub target: Target,
}

/// What to draw.
pub struct Shot<'a> {
    /// The model, as it stands now.
    pub model: &'a Model,
    /// Where it is seen from.
    pub camera: Camera,
    /// How it looks.
    pub settings: &'a Settings,
}

/// The screen that an event happened on.
pub struct InputContext {
    /// The picture's columns and rows.
    pub cells: [usize; 2],
    /// Its width over its height on the screen.
    pub aspect: f32,
    /// Whether the terminal reports the release of keys.
    pub key_releases: bool,
    /// How the picture is shown.
    pub format: Format,
}

impl InputContext {
    /// The middle of a cell, on a picture that runs from 0 to 1.
    pub fn position(&self, column: u16, row: u16) -> Vec2 {
        let [columns, rows] = self.cells.map(|count| count.max(1) as f32);
        (Vec2::new(column.into(), row.into()) + 0.5) / Vec2::new(columns, rows)
    }
}

/// The loop's measurements. They change a few times a second, and not at all at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameMetrics {
    /// Frames sent in a second; zero at rest.
    pub frames_per_second: f32,
    /// From the start of a frame to its finished bytes.
    pub frame_time: Duration,
    /// Bytes sent in a second; zero at rest.
    pub bytes_per_second: f32,
    /// What the renderer drew.
    pub stats: Stats,
    /// Whether the next mode is a sharper one.
    pub can_be_sharper: bool,
}

impl fmt::Display for FrameMetrics {
    /// Such as `60 fps  0.4 ms  1.2 MB/s`.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let milliseconds = self.frame_time.as_secs_f32() * 1e3;
        write!(out, "{:.0} fps  {milliseconds:.1} ms  ", self.frames_per_second)?;
        match self.bytes_per_second / 1e3 {
            kilobytes @ ..999.5 => write!(out, "{kilobytes:.0} kB/s"),
            kilobytes => write!(out, "{:.1} MB/s", kilobytes / 1e3),
        }
    }
}
