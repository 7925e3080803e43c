//! Looking at a Windows console's queue of input, which neither the standard library nor crossterm can.

use std::fs::File;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::time::Duration;

use windows_sys::Win32::System::Console::{
    INPUT_RECORD, KEY_EVENT, KEY_EVENT_RECORD, PeekConsoleInputW, ReadConsoleInputW,
};
use windows_sys::Win32::System::Threading::{INFINITE, WaitForSingleObject};

/// The most records that are looked at in one go. Their text fits the buffer of a listener.
const BATCH: usize = 160;

pub struct ConsoleInput(File);

/// What is at the head of the queue.
pub struct WaitingInput {
    pub records: usize,
    /// The characters of all the keys that are pressed in them.
    pub text: String,
    /// How many come before the first that is no key's, and the characters of those.
    pub key_records: usize,
    pub key_text: String,
    /// Whether those are from the terminal, and not from the keyboard.
    pub is_reply: bool,
}

impl ConsoleInput {
    pub fn open() -> io::Result<Self> {
        File::options().read(true).write(true).open("CONIN$").map(Self)
    }

    /// Returns when the queue holds something, or the time is up.
    pub fn wait(&self, longest: Option<Duration>) {
        // SAFETY: the handle is open for as long as `self` is.
        unsafe {
            WaitForSingleObject(
                self.0.as_raw_handle(),
                longest.map_or(INFINITE, |time| time.as_millis() as u32),
            )
        };
    }

    pub fn peek(&self) -> io::Result<WaitingInput> {
        let mut records = [INPUT_RECORD::default(); BATCH];
        let mut count = 0;
        // SAFETY: the buffer has room for `BATCH` records.
        if unsafe {
            PeekConsoleInputW(self.0.as_raw_handle(), records.as_mut_ptr(), BATCH as u32, &mut count)
        } == 0
        {
            return Err(io::Error::last_os_error());
        }
        let records = &records[..count as usize];
        let keys: Vec<_> = records.iter().map_while(key_of).collect();
        let key_text = text_of(keys.iter().copied());
        // A reply's characters belong to no key. Some consoles make keys up for them, but put a whole
        // reply on the queue at once.
        let is_reply = keys.first().is_some_and(|key| key.wVirtualKeyCode == 0)
            || matches!(key_text.as_bytes(), [0x1b, b'[' | b']' | b'P' | b'_', ..]);
        let text = text_of(records.iter().filter_map(key_of));
        Ok(WaitingInput { records: records.len(), text, key_records: keys.len(), key_text, is_reply })
    }

    /// Takes records that [`ConsoleInput::peek`] has seen off the queue.
    pub fn discard(&self, count: usize) -> io::Result<()> {
        let mut records = [INPUT_RECORD::default(); BATCH];
        // SAFETY: the buffer has room for `BATCH` records.
        if count > 0
            && unsafe {
                ReadConsoleInputW(
                    self.0.as_raw_handle(),
                    records.as_mut_ptr(),
                    count.min(BATCH) as u32,
                    &mut 0,
                )
            } == 0
        {
            return Err(io::Error::last_os_error());
        }
        Ok(())
    }
}

fn key_of(record: &INPUT_RECORD) -> Option<KEY_EVENT_RECORD> {
    // SAFETY: every field of the union is plain integers, and the type says which one is meant.
    (u32::from(record.EventType) == KEY_EVENT).then_some(unsafe { record.Event.KeyEvent })
}

fn text_of(keys: impl Iterator<Item = KEY_EVENT_RECORD>) -> String {
    // SAFETY: both fields of the union are plain integers, and the wide functions fill this one.
    let units = keys.filter(|key| key.bKeyDown != 0).map(|key| unsafe { key.uChar.UnicodeChar });
    char::decode_utf16(units.filter(|&unit| unit != 0)).flatten().collect()
}
