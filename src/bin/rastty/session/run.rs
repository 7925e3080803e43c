//! The loop: wait, move the program on, and send a frame when one is wanted and the link has room.

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::Event;

use super::meter::Meter;
use super::plate::Plate;
use super::{Activity, App, Flow, Quality, Studio, Task, Waker};
use crate::terminal::{Detail, Happening, Terminal};
use rastty::{ColorDepth, Mode};

/// How long the picture has to stay the same before it is drawn with care. A held key repeats faster.
const SETTLE_AFTER: Duration = Duration::from_millis(120);

/// The most events taken before a frame gets its turn.
const MOST_EVENTS: usize = 256;

/// What the user has fixed. `None` leaves a choice to the terminal and the link.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The mode to start in.
    pub mode: Option<Mode>,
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
pub fn run(app: &mut impl App, options: Options, waker: &Waker) -> io::Result<()> {
    let mut terminal = Terminal::open(waker, options.key_releases)?;
    if terminal.capabilities.hides_link && options.fps.is_none() {
        terminal.link.distrust_replies();
    }
    let (studio, detail) = set_up(&terminal, &options, options.mode);
    let now = Instant::now();
    let mut session = Session {
        app,
        options,
        mode: options.mode,
        interval: Duration::from_secs(1).checked_div(options.fps.unwrap_or(60)).unwrap_or_default(),
        terminal,
        studio,
        spare: Plate::default(),
        developing: None,
        awaited: None,
        drawn_elsewhere: None,
        waker,
        detail,
        meter: Meter::default(),
        activity: Activity::Resting,
        picture: Picture::Stale,
        unsent: true,
        advanced: now,
        changed: now,
        next_frame: now,
    };
    session.announce_size();
    session.run()
}

/// The studio for the terminal as it is now, and a first guess at the detail that the link allows.
fn set_up(terminal: &Terminal, options: &Options, mode: Option<Mode>) -> (Studio, Detail) {
    let format = terminal.capabilities.format(mode, options.depth);
    let [columns, rows] = terminal.capabilities.size.unwrap_or([80, 24]);
    let mut studio = Studio::new(format, columns, rows);
    (studio.aa, studio.key_releases) = (options.aa, terminal.reports_releases());
    (studio, Detail::new(&format, columns * rows, terminal.link.rate(Instant::now()), options.tolerance))
}

/// How far the picture in the studio has come since the program last changed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Picture {
    /// It shows an earlier state.
    Stale,
    /// It is a moving frame, or one is on its way.
    Draft,
    /// It is that, and a better one is being drawn.
    Developing,
    /// It is the picture at rest.
    Final,
}

struct Session<'a, A> {
    app: &'a mut A,
    options: Options,
    mode: Option<Mode>,
    /// The least time between frames.
    interval: Duration,
    terminal: Terminal,
    studio: Studio,
    /// What other threads draw on, and their work.
    spare: Plate,
    developing: Option<Task<Plate>>,
    /// What they are drawing, unless that is for a screen that has since been reset.
    awaited: Option<Quality>,
    /// Their time for a moving frame that has not been sent.
    drawn_elsewhere: Option<Duration>,
    waker: &'a Waker,
    detail: Detail,
    meter: Meter,
    activity: Activity,
    picture: Picture,
    /// Whether the screen may differ from the studio's picture and the program's text.
    unsent: bool,
    advanced: Instant,
    changed: Instant,
    next_frame: Instant,
}

impl<A: App> Session<'_, A> {
    fn run(&mut self) -> io::Result<()> {
        self.terminal.cleanup = self.studio.screen.cleanup();
        self.advance();
        while self.activity != Activity::Finished {
            self.settle();
            let now = Instant::now();
            if self.frame_at(now).is_some_and(|at| at <= now) {
                self.send_frame()?;
            }
            let mut happening = self.terminal.wait(self.wake_at())?;
            // The time that has passed belongs to the state before the input.
            self.advance();
            let mut had_input = false;
            for count in 1.. {
                let Some(next) = happening else { break };
                had_input |= !matches!(next, Happening::Replied);
                if self.react(next)? == Flow::Quit {
                    return Ok(());
                }
                happening = if count < MOST_EVENTS { self.terminal.wait(Some(now))? } else { None };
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
            (self.picture, self.changed, self.unsent) = (Picture::Stale, now, true);
        }
    }

    fn react(&mut self, happening: Happening) -> io::Result<Flow> {
        match happening {
            Happening::Input(event) => match self.app.input(&event, &self.studio.context()) {
                Flow::NextMode => {
                    let after =
                        Mode::ALL.into_iter().cycle().skip(self.studio.grid().format().mode as usize + 1);
                    let offered = |mode: &Mode| {
                        self.terminal.capabilities.shows(*mode) || self.options.mode == Some(*mode)
                    };
                    self.mode = after.take(Mode::ALL.len()).find(offered);
                    self.reset()?;
                }
                flow => return Ok(flow),
            },
            Happening::Reset => self.reset()?,
            Happening::Interrupted => return Ok(Flow::Quit),
            Happening::Woken | Happening::Replied => {}
        }
        Ok(Flow::Continue)
    }

    /// Starts afresh on a screen whose contents are unknown.
    fn reset(&mut self) -> io::Result<()> {
        let figures = self.studio.figures;
        (self.studio, self.detail) = set_up(&self.terminal, &self.options, self.mode);
        (self.studio.figures, self.picture, self.changed) = (figures, Picture::Stale, Instant::now());
        (self.awaited, self.drawn_elsewhere) = (None, None);
        self.announce_size();
        let cleanup = std::mem::replace(&mut self.terminal.cleanup, self.studio.screen.cleanup());
        if cleanup.is_empty() { Ok(()) } else { self.terminal.present(&cleanup) }
    }

    fn announce_size(&mut self) {
        let grid = self.studio.grid();
        self.app.input(&Event::Resize(grid.columns() as u16, grid.rows() as u16), &self.studio.context());
    }

    /// Takes a picture that other threads have finished, and starts on the one at rest when it is due.
    fn settle(&mut self) {
        if let Some(plate) = Task::finish(&mut self.developing) {
            let time = plate.time;
            (self.spare, self.unsent) = (plate, true);
            match self.awaited.take() {
                Some(Quality::Moving) => {
                    self.studio.exchange(&mut self.spare, Quality::Moving);
                    self.drawn_elsewhere = Some(time);
                }
                Some(Quality::AtRest) if self.picture == Picture::Developing => {
                    self.studio.exchange(&mut self.spare, Quality::AtRest);
                    self.meter.rest(&mut self.studio.figures);
                    (self.picture, self.drawn_elsewhere) = (Picture::Final, None);
                }
                _ => {}
            }
        }
        if self.settle_at().is_some_and(|at| at <= Instant::now()) {
            self.develop(Quality::AtRest);
            self.picture = Picture::Developing;
        }
    }

    fn develop(&mut self, quality: Quality) {
        let plate = std::mem::take(&mut self.spare);
        self.developing = Some(self.studio.develop(self.app, quality, plate, self.waker));
        self.awaited = Some(quality);
    }

    /// Brings a stale picture up to date, or starts to. If the studio has a new one, it returns the
    /// time that other threads have spent on that.
    fn draft(&mut self) -> Option<Duration> {
        if self.picture == Picture::Stale && self.awaited != Some(Quality::Moving) {
            self.studio.coarseness = self.detail.coarseness();
            if self.studio.draw_if_quick(self.app) {
                (self.picture, self.drawn_elsewhere) = (Picture::Draft, Some(Duration::ZERO));
            } else if self.developing.is_none() {
                self.develop(Quality::Moving);
                self.picture = Picture::Draft;
            }
        }
        self.drawn_elsewhere.take()
    }

    fn settle_at(&self) -> Option<Instant> {
        let is_due = self.picture == Picture::Draft && self.activity != Activity::Moving;
        (is_due && self.developing.is_none()).then(|| self.changed + SETTLE_AFTER)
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
        let budget =
            Detail::budget(self.terminal.link.rate(start), self.interval.max(self.studio.figures.frame_time));
        let draft = self.draft();
        // A frame goes whole if it can, but no piece may hold up the answer to a key for long. The
        // picture at rest thus crosses a slow link in several.
        let screen = &mut self.studio.screen;
        screen.limit = if draft.is_some() { 4 * budget } else { budget }.max(self.terminal.link.burst(start));
        if self.picture == Picture::Final {
            screen.tolerance = 0;
        } else if draft.is_some() {
            screen.tolerance = self.detail.tolerance();
        }
        let bytes = self.studio.encode(self.app);
        let (length, work) = (bytes.len(), start.elapsed());
        if length > 0 {
            self.terminal.present(bytes)?;
        }
        if let Some(elsewhere) = draft {
            self.detail.adapt(length, budget);
            self.meter.count(start, work + elsewhere, length, &mut self.studio.figures);
        }
        self.unsent = !self.studio.screen.is_complete();
        // Keeping to the beat makes up for waking late, but a pause earns no burst of frames.
        self.next_frame = (self.next_frame + self.interval).max(start + self.interval / 2);
        Ok(())
    }
}
