//! The loop: wait, move the program on, and send a frame when one is wanted and the link has room.

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::Event;
use rastty::{ColorDepth, Mode, Quality};

use super::app::{Activity, App, Flow, FrameMetrics};
use super::composer::FrameComposer;
use super::meter::Meter;
use super::target::RenderTarget;
use super::task::Task;
use crate::terminal::{Detail, ModeChoice, Terminal, TerminalEvent, Waker};

/// How long the picture has to stay the same before it is drawn with care. A held key repeats faster.
const SETTLE_AFTER: Duration = Duration::from_millis(120);

/// The most events taken before a frame gets its turn.
const MOST_EVENTS: usize = 256;

/// The bytes a second from which the best mode is one of real pixels.
const PIXELS_RATE: f32 = 400e3;

/// A moving image this coarse is worse than block shapes.
const TOO_COARSE: usize = 6;

/// What the user has fixed. `None` leaves a choice to the terminal and the link.
#[derive(Clone, Copy, Debug, Default)]
pub struct SessionOptions {
    /// The mode to start in.
    pub mode: Option<ModeChoice>,
    /// The colours to use.
    pub depth: Option<ColorDepth>,
    /// The colour error allowed in motion.
    pub tolerance: Option<u8>,
    /// Samples along a pixel's side.
    pub aa: Option<usize>,
    /// The most frames in a second: 60 if unset, and no limit if zero.
    pub fps: Option<u32>,
    /// Asks the terminal to report the release of keys.
    pub key_releases: bool,
}

/// Takes over the terminal until the program quits, and restores it however that happens.
///
/// Standard input is taken over too: read a piped model to its end first.
pub fn run(app: &mut impl App, options: SessionOptions, waker: &Waker) -> io::Result<()> {
    let mut terminal = Terminal::open(waker, options.key_releases)?;
    if terminal.capabilities.hides_link && options.fps.is_none() {
        terminal.link.distrust_replies();
    }
    let (composer, detail) = set_up(&terminal, &options, options.mode);
    let now = Instant::now();
    let mut session = Session {
        app,
        options,
        mode: options.mode,
        interval: Duration::from_secs(1).checked_div(options.fps.unwrap_or(60)).unwrap_or_default(),
        terminal,
        composer,
        spare: RenderTarget::default(),
        rendering: None,
        awaited: None,
        drawn_elsewhere: None,
        waker,
        detail,
        meter: Meter::default(),
        activity: Activity::Resting,
        picture: PictureState::Stale,
        unsent: true,
        advanced: now,
        changed: now,
        next_frame: now,
    };
    session.announce_size();
    session.run()
}

/// The composer for the terminal as it is now, and a first guess at the detail that the link allows.
fn set_up(
    terminal: &Terminal,
    options: &SessionOptions,
    mode: Option<ModeChoice>,
) -> (FrameComposer, Detail) {
    let is_fast = terminal.link.rate(Instant::now()) >= PIXELS_RATE && !terminal.capabilities.hides_link;
    let mode = mode.and_then(|choice| choice.fixed().or_else(|| terminal.capabilities.best_mode(is_fast)));
    let format = terminal.capabilities.format(mode, options.depth);
    let [columns, rows] = terminal.capabilities.size.unwrap_or([80, 24]);
    let mut composer = FrameComposer::new(format, columns, rows);
    composer.aa = options.aa;
    composer.key_releases = terminal.reports_releases();
    composer.metrics.can_be_sharper = terminal.capabilities.has_sharper_than(format.mode);
    (composer, Detail::new(&format, columns * rows, terminal.link.rate(Instant::now()), options.tolerance))
}

/// How far the picture in the composer has come since the program last changed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PictureState {
    /// It shows an earlier state.
    Stale,
    /// It is a moving frame, or one is on its way.
    Draft,
    /// It is that, and a better one is being drawn.
    Refining,
    /// It is the picture at rest.
    Final,
}

struct Session<'a, A> {
    app: &'a mut A,
    options: SessionOptions,
    mode: Option<ModeChoice>,
    /// The least time between frames.
    interval: Duration,
    terminal: Terminal,
    composer: FrameComposer,
    /// What other threads draw on, and their work.
    spare: RenderTarget,
    rendering: Option<Task<RenderTarget>>,
    /// What they are drawing, unless that is for a screen that has since been reset.
    awaited: Option<Quality>,
    /// Their time for a moving frame that has not been sent.
    drawn_elsewhere: Option<Duration>,
    waker: &'a Waker,
    detail: Detail,
    meter: Meter,
    activity: Activity,
    picture: PictureState,
    /// Whether the screen may differ from the composer's picture and the program's text.
    unsent: bool,
    advanced: Instant,
    changed: Instant,
    next_frame: Instant,
}

impl<A: App> Session<'_, A> {
    fn run(&mut self) -> io::Result<()> {
        self.terminal.cleanup = self.composer.screen.cleanup();
        self.advance();
        while self.activity != Activity::Finished {
            self.settle();
            let now = Instant::now();
            if self.frame_at(now).is_some_and(|at| at <= now) {
                self.send_frame()?;
                self.give_up_pixels_if_slow()?;
            }
            let mut event = self.terminal.wait(self.wake_at())?;
            // The time that has passed belongs to the state before the input.
            self.advance();
            let mut had_input = false;
            for count in 1.. {
                let Some(next) = event else { break };
                had_input |= !matches!(next, TerminalEvent::Replied);
                if self.react(next)? == Flow::Quit {
                    return Ok(());
                }
                event = if count < MOST_EVENTS { self.terminal.wait(Some(now))? } else { None };
            }
            if had_input && self.activity != Activity::Finished {
                self.unsent = true;
                self.advance();
            }
        }
        Ok(())
    }

    fn advance(&mut self) {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.advanced, now);
        self.unsent |= matches!(self.activity, Activity::Waiting(wait) if elapsed >= wait);
        self.activity =
            self.app.advance(if self.activity == Activity::Resting { Duration::ZERO } else { elapsed });
        if matches!(self.activity, Activity::Moving | Activity::Changed) {
            (self.picture, self.changed, self.unsent) = (PictureState::Stale, now, true);
        }
    }

    fn react(&mut self, event: TerminalEvent) -> io::Result<Flow> {
        match event {
            TerminalEvent::Input(event) => match self.app.input(&event, &self.composer.context()) {
                Flow::NextMode => {
                    let asked = self.options.mode.and_then(ModeChoice::fixed);
                    let next =
                        self.terminal.capabilities.mode_after(self.composer.grid().format().mode, asked);
                    // Only half blocks that were asked for by name go without thin lines.
                    let is_usual = next == Mode::Half && asked != Some(Mode::Half);
                    self.mode = (!is_usual).then_some(ModeChoice::Fixed(next));
                    self.reset()?;
                }
                Flow::Copy(text) => self.terminal.copy(&text)?,
                flow => return Ok(flow),
            },
            TerminalEvent::Reset => self.reset()?,
            TerminalEvent::Interrupted => return Ok(Flow::Quit),
            TerminalEvent::Woken | TerminalEvent::Replied => {}
        }
        Ok(Flow::Continue)
    }

    /// Starts afresh on a screen whose contents are unknown.
    fn reset(&mut self) -> io::Result<()> {
        let metrics = self.composer.metrics;
        (self.composer, self.detail) = set_up(&self.terminal, &self.options, self.mode);
        self.composer.metrics =
            FrameMetrics { can_be_sharper: self.composer.metrics.can_be_sharper, ..metrics };
        self.picture = PictureState::Stale;
        self.changed = Instant::now();
        (self.awaited, self.drawn_elsewhere) = (None, None);
        self.announce_size();
        let cleanup = std::mem::replace(&mut self.terminal.cleanup, self.composer.screen.cleanup());
        if cleanup.is_empty() { Ok(()) } else { self.terminal.present(&cleanup) }
    }

    fn give_up_pixels_if_slow(&mut self) -> io::Result<()> {
        let is_image = self.composer.grid().format().mode.is_image();
        if self.mode == Some(ModeChoice::Best) && is_image && self.detail.coarseness() >= TOO_COARSE {
            self.mode = self.terminal.capabilities.best_mode(false).map(ModeChoice::Fixed);
            self.reset()?;
        }
        Ok(())
    }

    fn announce_size(&mut self) {
        let grid = self.composer.grid();
        self.app.input(&Event::Resize(grid.columns() as u16, grid.rows() as u16), &self.composer.context());
    }

    /// Takes a picture that other threads have finished, and starts on the one at rest when it is due.
    fn settle(&mut self) {
        if let Some(target) = Task::finish(&mut self.rendering) {
            let time = target.time;
            (self.spare, self.unsent) = (target, true);
            match self.awaited.take() {
                Some(Quality::Moving) => {
                    self.composer.exchange(&mut self.spare, Quality::Moving);
                    self.drawn_elsewhere = Some(time);
                }
                Some(Quality::Still) if self.picture == PictureState::Refining => {
                    self.composer.exchange(&mut self.spare, Quality::Still);
                    self.meter.rest(&mut self.composer.metrics);
                    (self.picture, self.drawn_elsewhere) = (PictureState::Final, None);
                }
                _ => {}
            }
        }
        if self.settle_at().is_some_and(|at| at <= Instant::now()) {
            self.render_in_background(Quality::Still);
            self.picture = PictureState::Refining;
        }
    }

    fn render_in_background(&mut self, quality: Quality) {
        let target = std::mem::take(&mut self.spare);
        self.rendering = Some(self.composer.render_in_background(self.app, quality, target, self.waker));
        self.awaited = Some(quality);
    }

    /// Brings a stale picture up to date, or starts to. If the composer has a new one, it returns the
    /// time that other threads have spent on that.
    fn draft(&mut self) -> Option<Duration> {
        if self.picture == PictureState::Stale && self.awaited != Some(Quality::Moving) {
            self.composer.coarseness = self.detail.coarseness();
            if self.composer.draw_if_quick(self.app) {
                (self.picture, self.drawn_elsewhere) = (PictureState::Draft, Some(Duration::ZERO));
            } else if self.rendering.is_none() {
                self.render_in_background(Quality::Moving);
                self.picture = PictureState::Draft;
            }
        }
        self.drawn_elsewhere.take()
    }

    fn settle_at(&self) -> Option<Instant> {
        let is_due = self.picture == PictureState::Draft && self.activity != Activity::Moving;
        (is_due && self.rendering.is_none()).then(|| self.changed + SETTLE_AFTER)
    }

    /// When the next frame goes, unless none is wanted or a reply has to come first.
    fn frame_at(&self, now: Instant) -> Option<Instant> {
        let is_wanted = self.unsent || self.activity == Activity::Moving;
        self.terminal.link.ready_at(now).filter(|_| is_wanted).map(|at| at.max(self.next_frame))
    }

    fn wake_at(&self) -> Option<Instant> {
        let timer = match self.activity {
            Activity::Waiting(wait) => self.advanced.checked_add(wait),
            // It is asked again, to learn whether it rests.
            Activity::Changed => Some(self.advanced),
            _ => None,
        };
        [self.frame_at(Instant::now()), self.settle_at(), timer].into_iter().flatten().min()
    }

    fn send_frame(&mut self) -> io::Result<()> {
        self.terminal.ping()?;
        let start = Instant::now();
        let budget = Detail::budget(
            self.terminal.link.rate(start),
            self.interval.max(self.composer.metrics.frame_time),
        );
        let draft = self.draft();
        // A frame goes whole if it can, but no piece may hold up the answer to a key for long. The
        // picture at rest thus crosses a slow link in several.
        let screen = &mut self.composer.screen;
        screen.limit = if draft.is_some() { 4 * budget } else { budget }.max(self.terminal.link.burst(start));
        if self.picture == PictureState::Final {
            screen.tolerance = 0;
        } else if draft.is_some() {
            screen.tolerance = self.detail.tolerance();
        }
        let bytes = self.composer.encode(self.app);
        let (length, work) = (bytes.len(), start.elapsed());
        if length > 0 {
            self.terminal.present(bytes)?;
        }
        if let Some(elsewhere) = draft {
            self.detail.adapt(length, budget);
            self.meter.count(start, work + elsewhere, length, &mut self.composer.metrics);
        }
        self.unsent = !self.composer.screen.is_complete();
        // Keeping to the beat makes up for waking late, but a pause earns no burst of frames.
        self.next_frame = (self.next_frame + self.interval).max(start + self.interval / 2);
        Ok(())
    }
}
