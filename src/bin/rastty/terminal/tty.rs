//! The terminal while the program has it: frames out, events in, and always given back as found.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};

use super::capabilities::Capabilities;
use super::link::Link;
use super::platform::{Device, Message, REPORTS_KEY_RELEASES};
use super::probe::{self, ASK_CELL_SIZE, ASK_DEVICE, ASK_POSITION};
use super::replies::{InputPiece, Splitter};
use crate::{exit, memory};

/// The alternate screen, no cursor, no autowrap, and reports of buttons and drags.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1000h\x1b[?1002h\x1b[?1006h";
/// It clears first, as mosh has no alternate screen, and GNU screen none unless it is told to.
const LEAVE: &str = "\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[0m\x1b[H\x1b[J\x1b[?7h\x1b[?25h\x1b[?1049l";

/// kitty's keyboard protocol with releases, and reports of focus, which ends a key without one.
const REPORT_RELEASES: &str = "\x1b[>15u\x1b[?1004h";
const END_RELEASES: &str = "\x1b[?1004l\x1b[<u";

/// A round trip shorter than this is worth a second, to learn the rate before the first frame.
const NEARBY: Duration = Duration::from_millis(30);

/// What a panic would have printed on the alternate screen, where nobody could have read it.
static PANIC: Mutex<String> = Mutex::new(String::new());

/// Wakes the loop from another thread.
#[derive(Clone, Default)]
pub struct Waker(Arc<OnceLock<SyncSender<Message>>>);

impl Waker {
    /// Never blocks, and is harmless when no loop runs.
    pub fn wake(&self) {
        // A full inbox wakes the loop anyway.
        let _ = self.0.get().map(|inbox| inbox.try_send(Message::Wake));
    }
}

/// What has ended a wait.
#[derive(Debug)]
pub enum TerminalEvent {
    /// A key, the mouse or a change of focus.
    Input(Event),
    /// The screen's contents are lost, and its size or its capabilities may have changed.
    Reset,
    /// A [`Waker`] was called.
    Woken,
    /// A reply has come, which may make room on the link.
    Replied,
    /// The user has pressed Ctrl-C.
    Interrupted,
}

/// The terminal, taken over until this is dropped. A process can do that once.
pub struct Terminal {
    /// What it can do. A late reply still adds to this.
    pub capabilities: Capabilities,
    /// The way to it.
    pub link: Link,
    /// Written when the terminal is given back, to remove images.
    pub cleanup: Vec<u8>,
    device: Device,
    inbox: Receiver<Message>,
    splitter: Splitter,
    /// What came while replies were awaited.
    deferred: VecDeque<Message>,
    /// The reader's buffer. While it is held here, input stays in the tty, for the shell to have.
    buffer: Option<Vec<u8>>,
    last_input: Instant,
    frame: Vec<u8>,
    wants_releases: bool,
    probing: bool,
    entered: bool,
}

impl Terminal {
    /// Takes over the terminal and asks what it can do.
    pub fn open(waker: &Waker, wants_releases: bool) -> io::Result<Self> {
        let (sender, inbox) = sync_channel(1024);
        let capabilities = Capabilities::from_environment();
        let mut terminal = Self {
            link: Link::new(Instant::now(), capabilities.remote),
            capabilities,
            cleanup: Vec::new(),
            device: Device::open(&sender, [if wants_releases { END_RELEASES } else { "" }, LEAVE].concat())?,
            inbox,
            splitter: Splitter::default(),
            deferred: VecDeque::new(),
            buffer: None,
            last_input: Instant::now(),
            frame: Vec::new(),
            wants_releases,
            probing: false,
            entered: false,
        };
        let _ = waker.0.set(sender);
        std::panic::set_hook(Box::new(|panic| {
            memory::end_if_out_of_memory(panic);
            if let Ok(mut text) = PANIC.lock() {
                *text = format!("{panic}\n{}", std::backtrace::Backtrace::capture());
            }
        }));
        terminal.enter()?;
        terminal.probe()?;
        Ok(terminal)
    }

    fn probe(&mut self) -> io::Result<()> {
        // Where the cursor stands after a block tells whether blocks are one column wide.
        let block = if self.capabilities.unicode { "▄" } else { "" };
        let queries = format!("\x1b[H{block}{ASK_POSITION}{}\x1b[2J", self.capabilities.queries());
        self.probing = true;
        self.link.ask_position(Instant::now(), 0);
        self.link.ask_device(Instant::now());
        self.device.write(queries.as_bytes())?;
        self.await_replies(Duration::from_millis(if self.capabilities.remote { 1000 } else { 300 }))?;
        if self.link.round_trip().is_some_and(|round_trip| round_trip < NEARBY) {
            let padding = "\x1b[0m".repeat(1000) + ASK_POSITION;
            self.link.ask_position(Instant::now(), padding.len());
            self.device.write(padding.as_bytes())?;
            self.await_replies(Duration::from_millis(300))?;
        }
        Ok(())
    }

    /// Whether key releases are being reported.
    pub fn reports_releases(&self) -> bool {
        self.wants_releases && self.capabilities.key_releases
    }

    /// Whether that takes kitty's keyboard protocol.
    fn uses_key_protocol(&self) -> bool {
        self.reports_releases() && !REPORTS_KEY_RELEASES
    }

    /// Times the round trip afresh if the link wants that. Call it before drawing a frame, so that
    /// the query travels alone.
    pub fn ping(&mut self) -> io::Result<()> {
        if self.link.wants_ping(Instant::now()) {
            self.link.ask_position(Instant::now(), 0);
            self.device.write(ASK_POSITION.as_bytes())?;
        }
        Ok(())
    }

    /// Sends a frame in one write, to be shown at once and then acknowledged.
    pub fn present(&mut self, bytes: &[u8]) -> io::Result<()> {
        // A terminal that cannot be asked ignores the mode if it does not know it.
        let synchronized = self.capabilities.synchronized || !self.capabilities.answers;
        let (begin, end) = if synchronized { ("\x1b[?2026h", "\x1b[?2026l") } else { ("", "") };
        let query = if self.link.send(Instant::now(), bytes.len() + 20) { ASK_POSITION } else { "" };
        self.frame.clear();
        for part in [begin.as_bytes(), bytes, end.as_bytes(), query.as_bytes()] {
            self.frame.extend_from_slice(part);
        }
        self.device.write(&self.frame)
    }

    /// Puts text on the clipboard of the machine that the terminal runs on, by OSC 52.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        self.device.write(
            format!("\x1b]52;c;{}\x07", base64::Engine::encode(&base64::prelude::BASE64_STANDARD, text))
                .as_bytes(),
        )
    }

    /// Sleeps until something happens, or returns `None` at the deadline.
    pub fn wait(&mut self, deadline: Option<Instant>) -> io::Result<Option<TerminalEvent>> {
        loop {
            self.read_on();
            // While a reply is due, a lone ESC is more likely its start than the key.
            let patience = if self.link.replies_until(Instant::now()).is_some() { 400 } else { 30 };
            let escape_at =
                self.splitter.holds_escape().then(|| self.last_input + Duration::from_millis(patience));
            let nudge_at = self.link.nudge_at();
            let wake_at = [deadline, escape_at, nudge_at].into_iter().flatten().min();
            if let Some(message) = self.deferred.pop_front().or_else(|| self.receive(wake_at)) {
                match self.handle(message)? {
                    None => continue,
                    event => return Ok(event),
                }
            } else if wake_at == escape_at {
                self.splitter.release_escape(|piece| parse_keys(&self.device, piece));
            } else if wake_at == nudge_at {
                self.link.ask_device(Instant::now());
                self.device.write(ASK_DEVICE.as_bytes())?;
            } else {
                return Ok(None);
            }
        }
    }

    fn receive(&self, deadline: Option<Instant>) -> Option<Message> {
        match deadline {
            Some(deadline) => {
                self.inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
            }
            None => Some(self.inbox.recv().unwrap_or(Message::Hangup)),
        }
    }

    fn read_on(&mut self) {
        if let Some(buffer) = self.buffer.take() {
            self.device.read_into(buffer);
        }
    }

    fn handle(&mut self, message: Message) -> io::Result<Option<TerminalEvent>> {
        Ok(match message {
            Message::Bytes(bytes, at) => self.take_input(bytes, at)?,
            Message::Event(Event::Resize(..)) => {
                self.capabilities.measure();
                // The font may have changed size.
                if self.capabilities.tells_cell_size {
                    self.link.ask_device(Instant::now());
                    self.device.write([ASK_CELL_SIZE, ASK_DEVICE].concat().as_bytes())?;
                }
                Some(TerminalEvent::Reset)
            }
            Message::Event(Event::Key(key))
                if key.modifiers == KeyModifiers::CONTROL && key.kind == KeyEventKind::Press =>
            {
                match key.code {
                    KeyCode::Char('c') => Some(TerminalEvent::Interrupted),
                    KeyCode::Char('z') => self.handle(Message::Suspend)?,
                    KeyCode::Char('l') => Some(TerminalEvent::Reset),
                    _ => Some(TerminalEvent::Input(Event::Key(key))),
                }
            }
            Message::Event(Event::Key(key)) if key.kind == KeyEventKind::Release && !self.wants_releases => {
                None
            }
            Message::Event(event) => Some(TerminalEvent::Input(event)),
            Message::Wake => Some(TerminalEvent::Woken),
            Message::Suspend if self.device.can_suspend(self.capabilities.remote) => Some(self.suspend()?),
            Message::Suspend => None,
            Message::Continued => {
                self.enter()?;
                Some(TerminalEvent::Reset)
            }
            Message::Terminate(signal) => {
                self.leave();
                exit::by_signal(signal);
                Some(TerminalEvent::Interrupted)
            }
            Message::Hangup => return Err(io::Error::other("the terminal has gone")),
        })
    }

    fn take_input(&mut self, bytes: Vec<u8>, at: Instant) -> io::Result<Option<TerminalEvent>> {
        let was_probing = self.probing;
        let had_releases = self.reports_releases();
        let cell_size = self.capabilities.cell_size;
        let mut replied = false;
        self.splitter.feed(&bytes, |piece| {
            let InputPiece::Reply(reply) = piece else { return parse_keys(&self.device, piece) };
            replied = true;
            self.capabilities.learn(reply);
            if let Some(column) = probe::column(reply) {
                self.capabilities.unicode &= self.link.round_trip().is_some() || !(3..=4).contains(&column);
                self.link.position_arrived(at);
            } else if probe::is_device(reply) {
                self.probing = false;
                self.link.device_arrived(at);
            }
        });
        (self.buffer, self.last_input) = (Some(bytes), at);
        if self.entered && self.uses_key_protocol() && !had_releases {
            self.device.write(REPORT_RELEASES.as_bytes())?;
        }
        Ok(if (was_probing && !self.probing) || cell_size != self.capabilities.cell_size {
            Some(TerminalEvent::Reset)
        } else {
            replied.then_some(TerminalEvent::Replied)
        })
    }

    /// Reads until every query is answered, and keeps all else for later.
    fn await_replies(&mut self, longest: Duration) -> io::Result<()> {
        let latest = Instant::now() + longest;
        while let Some(deadline) = self.link.replies_until(Instant::now()).map(|until| until.min(latest)) {
            self.read_on();
            match self.receive(Some(deadline)) {
                Some(message @ (Message::Bytes(..) | Message::Hangup)) => drop(self.handle(message)?),
                Some(message) if Instant::now() < deadline => self.deferred.push_back(message),
                _ => break,
            }
        }
        Ok(())
    }

    fn suspend(&mut self) -> io::Result<TerminalEvent> {
        self.leave();
        self.device.suspend();
        loop {
            match self.receive(None) {
                Some(Message::Continued) => break,
                Some(message @ (Message::Bytes(..) | Message::Hangup)) => drop(self.handle(message)?),
                _ => {}
            }
        }
        self.enter()?;
        Ok(TerminalEvent::Reset)
    }

    fn enter(&mut self) -> io::Result<()> {
        self.device.set_raw(true)?;
        exit::take_signals(true);
        self.capabilities.measure();
        if std::mem::replace(&mut self.entered, true) {
            return Ok(());
        }
        let releases = if self.uses_key_protocol() { REPORT_RELEASES } else { "" };
        self.device.write(format!("{ENTER}{releases}").as_bytes())
    }

    /// Gives the terminal back. Raw mode ends last, when no reply or mouse report is left to reach the shell.
    fn leave(&mut self) {
        if std::mem::take(&mut self.entered) {
            let releases = if self.uses_key_protocol() { END_RELEASES } else { "" };
            let query = if self.link.send(Instant::now(), 1) { ASK_POSITION } else { "" };
            let restore_sequence =
                [&self.cleanup, releases.as_bytes(), LEAVE.as_bytes(), query.as_bytes()].concat();
            // If the terminal has gone there is nothing to restore.
            let _ = self
                .device
                .write(&restore_sequence)
                .and_then(|()| self.await_replies(Duration::from_secs(30)));
            self.link.forget();
        }
        let _ = self.device.set_raw(false);
        exit::take_signals(false);
    }
}

fn parse_keys(device: &Device, piece: InputPiece) {
    if let InputPiece::Keys(bytes) = piece {
        device.parse_keys(bytes);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.leave();
        if !std::thread::panicking() {
            drop(std::panic::take_hook());
            memory::install_panic_hook();
        } else if let Ok(text) = PANIC.lock() {
            eprintln!("{text}");
        }
    }
}
