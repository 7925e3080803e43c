//! A tty, its signals and job control.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Signal, getpgrp, getpid, getsid, kill_current_process_group};
use rustix::termios::{OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcgetpgrp, tcsetattr};
use signal_hook::consts::{SIGABRT, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;

use super::message::Message;
use crate::exit::{self, Cleanup};

/// Here a terminal has to be asked.
pub const REPORTS_KEY_RELEASES: bool = false;

/// How long the loop has to end by itself after a signal.
const GRACE: Duration = Duration::from_millis(2500);

/// Columns, rows, and the width and height in pixels.
pub fn window_size() -> Option<[u16; 4]> {
    let size = crossterm::terminal::window_size().ok()?;
    Some([size.columns, size.rows, size.width, size.height])
}

/// The terminal's keyboard, also when standard input is a pipe.
fn open_input() -> io::Result<File> {
    if io::stdin().is_terminal() {
        duplicate(io::stdin())
    } else {
        File::open("/dev/tty").or_else(|_| duplicate(io::stdout()))
    }
}

fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Reads replies for a moment, outside the interactive loop.
pub struct Listener {
    input: File,
    cooked: Termios,
}

impl Listener {
    /// `None` where a query would do harm: in the background, or with keys waiting for the shell.
    pub fn open() -> io::Result<Option<Self>> {
        let input = open_input()?;
        if tcgetpgrp(&input).is_ok_and(|group| group != getpgrp()) {
            return Ok(None);
        }
        let cooked = tcgetattr(&input)?;
        let mut raw = cooked.clone();
        raw.make_raw();
        raw.special_codes[SpecialCodeIndex::VMIN] = 0;
        raw.special_codes[SpecialCodeIndex::VTIME] = 1;
        tcsetattr(&input, OptionalActions::Now, &raw)?;
        let listener = Self { input, cooked };
        Ok((rustix::io::ioctl_fionread(&listener.input)? == 0).then_some(listener))
    }

    /// Waits a tenth of a second at most.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = tcsetattr(&self.input, OptionalActions::Now, &self.cooked);
    }
}

/// What the signal thread needs to restore the terminal by itself.
struct TtyState {
    input: File,
    output: File,
    cooked: Termios,
    /// Whether the terminal is as it was found, so that signals may act as they would by default.
    released: Arc<AtomicBool>,
    /// Whether the next SIGTSTP is the one that this process has sent.
    stopping: AtomicBool,
    /// Set once the process is ending, after which no frame may follow `restore_sequence`.
    ending: AtomicBool,
    /// What gives the screen back when the loop cannot.
    restore_sequence: String,
}

impl TtyState {
    /// Restores the terminal in a hurry, and says whether it had to. It is safe in a signal handler.
    fn abandon(&self) -> bool {
        let is_due = !self.released.load(SeqCst) && !self.ending.swap(true, SeqCst);
        if is_due {
            let _ = rustix::io::write(&self.output, self.restore_sequence.as_bytes());
            // Replies that are on their way must not reach the shell.
            thread::sleep(Duration::from_millis(200));
            let _ = tcsetattr(&self.input, OptionalActions::Flush, &self.cooked);
        }
        is_due
    }
}

/// The terminal in raw mode, and the threads that listen to it.
pub struct Device {
    shared: Arc<TtyState>,
    raw: Termios,
    /// Leads to crossterm's reader.
    keys: UnixStream,
    buffers: SyncSender<Vec<u8>>,
    _cleanup: Cleanup,
}

impl Device {
    /// Starts the threads. `restore_sequence` is written if a signal finds the loop unable to end.
    pub fn open(inbox: &SyncSender<Message>, restore_sequence: String) -> io::Result<Self> {
        let (input, output) = (open_input()?, duplicate(io::stdout())?);
        let released = Arc::new(AtomicBool::new(true));
        let shared = Arc::new(TtyState {
            cooked: tcgetattr(&input)?,
            input,
            output,
            released,
            stopping: false.into(),
            ending: false.into(),
            restore_sequence,
        });
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP] {
            signal_hook::flag::register_conditional_default(signal, shared.released.clone())?;
        }
        restore_on_abort(shared.clone())?;
        let abandoned = shared.clone();
        let _cleanup = Cleanup::new(move || _ = abandoned.abandon());
        let signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT])?;
        let (keys, crossterm_end) = UnixStream::pair()?;
        keys.set_nonblocking(true)?;
        crossterm_end.set_nonblocking(true)?;
        let kept_open = keys.try_clone()?;

        // crossterm settles on standard input if that is a terminal when it first polls. After
        // that, standard input becomes a socket that carries keys and no replies. Nor does a
        // hang-up reach it, on which its reader would spin.
        rustix::stdio::dup2_stdin(&shared.input)?;
        crossterm::event::poll(Duration::ZERO)?;
        shared.released.store(false, SeqCst);
        crossterm::terminal::enable_raw_mode()?;
        let (buffers, empty) = sync_channel(1);
        let device = Self { raw: tcgetattr(&shared.input)?, shared: shared.clone(), keys, buffers, _cleanup };
        rustix::stdio::dup2_stdin(crossterm_end)?;

        let [for_events, for_bytes, for_signals] = [0; 3].map(|_| inbox.clone());
        let for_reader = shared.clone();
        thread::spawn(move || {
            forward_events(&for_events);
            drop(kept_open);
        });
        thread::spawn(move || forward_bytes(&for_reader.input, &empty, &for_bytes));
        thread::spawn(move || forward_signals(signals, &shared, &for_signals));
        device.read_into(Vec::new());
        Ok(device)
    }

    /// Writes with no buffer between.
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        if self.shared.ending.load(SeqCst) { Ok(()) } else { (&self.shared.output).write_all(bytes) }
    }

    /// Lets the next [`Message::Bytes`] be read.
    pub fn read_into(&self, buffer: Vec<u8>) {
        let _ = self.buffers.try_send(buffer);
    }

    /// Gives bytes to crossterm to parse. A flood that it cannot keep up with is dropped.
    pub fn parse_keys(&self, bytes: &[u8]) {
        let _ = (&self.keys).write_all(bytes);
    }

    /// Changes between raw mode and the mode that was found.
    pub fn set_raw(&self, raw: bool) -> io::Result<()> {
        let TtyState { input, cooked, released, .. } = &*self.shared;
        // In the background this call stops the process, which must then still be easy to kill.
        let result = tcsetattr(input, OptionalActions::Now, if raw { &self.raw } else { cooked });
        released.store(!raw, SeqCst);
        Ok(result?)
    }

    /// Whether anything could bring the process back. Under `ssh -t host rastty` there is no shell.
    pub fn can_suspend(&self, remote: bool) -> bool {
        !remote || getsid(None) != Ok(getpid())
    }

    /// Stops the whole job, as Ctrl-Z would in the mode that was found. [`Message::Continued`] follows.
    pub fn suspend(&self) {
        self.shared.stopping.store(true, SeqCst);
        let _ = kill_current_process_group(Signal::TSTP);
    }
}

/// Running out of stack aborts the process, with no unwinding and no time for a thread.
fn restore_on_abort(shared: Arc<TtyState>) -> io::Result<()> {
    let restore = move || {
        if shared.abandon() {
            let _ = rustix::io::write(rustix::stdio::stderr(), b"rastty: aborted\n");
        }
        // One that another process has sent would otherwise be over now.
        let _ = signal_hook::low_level::emulate_default_handler(SIGABRT);
    };
    // SAFETY: the handler only uses atomics, write, nanosleep, tcsetattr, sigaction and raise, which are async-signal-safe.
    unsafe { signal_hook::low_level::register(SIGABRT, restore) }.map(drop)
}

/// Hands on crossterm's events until the loop has ended.
fn forward_events(inbox: &SyncSender<Message>) {
    while let Ok(event) = crossterm::event::read() {
        if inbox.send(Message::Event(event)).is_err() {
            return;
        }
    }
    let _ = inbox.send(Message::Hangup);
}

fn forward_bytes(mut input: &File, empty: &Receiver<Vec<u8>>, inbox: &SyncSender<Message>) {
    for mut buffer in empty {
        buffer.resize(1024, 0);
        let count = loop {
            match input.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result.unwrap_or(0),
            }
        };
        buffer.truncate(count);
        let _ = inbox.send(if count == 0 { Message::Hangup } else { Message::Bytes(buffer, Instant::now()) });
    }
}

fn forward_signals(mut signals: Signals, shared: &Arc<TtyState>, inbox: &SyncSender<Message>) {
    for signal in &mut signals {
        let _ = inbox.try_send(match signal {
            SIGCONT => Message::Continued,
            // The handler has stopped the process already.
            SIGTSTP if shared.stopping.swap(false, SeqCst) || shared.released.load(SeqCst) => continue,
            SIGTSTP => Message::Suspend,
            _ => Message::Terminate(signal),
        });
        if signal != SIGCONT && signal != SIGTSTP {
            // The loop may be blocked in a write that will never end, and so may this one.
            thread::sleep(GRACE);
            let _ = tcsetattr(&shared.input, OptionalActions::Now, &shared.cooked);
            shared.ending.store(true, SeqCst);
            let shared = shared.clone();
            thread::spawn(move || (&shared.output).write_all(shared.restore_sequence.as_bytes()));
            thread::sleep(Duration::from_millis(100));
            exit::by_signal(signal);
        }
    }
}
