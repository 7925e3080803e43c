//! The bytes of a model.
//!
//! Fresh memory costs more than decoding binary rows does, so a large file is read piece by piece
//! wherever its format allows that.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::error::Cause;
use super::progress::Progress;
use super::{limits, progress};

/// The start of a file, which tells its format.
pub(super) const HEAD: usize = 1 << 16;
/// Bytes read between two looks at the progress.
const STEP: u64 = 4 << 20;

pub(super) enum Input<'a> {
    Memory(Cow<'a, [u8]>),
    File { file: File, length: usize },
}

impl<'a> Input<'a> {
    /// Opens a file that the user named, which may be a pipe.
    pub fn open(path: &Path, progress: &Progress) -> Result<Self, Cause> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() || metadata.len() <= HEAD as u64 {
            return Self::of_stream(file, progress);
        }
        limits::BYTES.check(metadata.len())?;
        Ok(Self::File { file, length: metadata.len() as usize })
    }

    pub fn of_stream(stream: impl Read, progress: &Progress) -> Result<Self, Cause> {
        Ok(Self::Memory(read_all(stream, 0, progress)?.into()))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Memory(bytes) => bytes.len(),
            Self::File { length, .. } => *length,
        }
    }

    pub fn head(&self) -> Result<Cow<'_, [u8]>, Cause> {
        self.piece(0..self.len().min(HEAD))
    }

    /// The range must lie within [`Input::len`].
    pub fn piece(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>, Cause> {
        let file = match self {
            Self::Memory(bytes) => return Ok(bytes[range].into()),
            Self::File { file, .. } => file,
        };
        let mut bytes = vec![0; range.len()];
        read_at(file, range.start as u64, &mut bytes)
            .map_err(|error| cut_short(error, "it shrank while it was read"))?;
        Ok(bytes.into())
    }

    /// All of it, from the start.
    pub fn stream(&self) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(match self {
            Self::Memory(bytes) => Box::new(&bytes[..]),
            Self::File { file, length } => {
                let mut file: &File = file;
                file.rewind()?;
                Box::new(file.take(*length as u64))
            }
        })
    }

    /// Turns text that has a byte order mark into UTF-8 without one.
    pub fn without_mark(self, progress: &Progress) -> Result<Self, Cause> {
        if encoding_rs::Encoding::for_bom(&self.piece(0..self.len().min(3))?).is_none() {
            return Ok(self);
        }
        Ok(Self::Memory(encoding_rs::UTF_8.decode(&self.whole(progress)?).0.into_owned().into_bytes().into()))
    }

    pub fn whole(self, progress: &Progress) -> Result<Cow<'a, [u8]>, Cause> {
        match self {
            Self::Memory(bytes) => Ok(bytes),
            Self::File { mut file, length } => {
                file.rewind()?;
                Ok(read_all(file, length as u64, progress)?.into())
            }
        }
    }

    /// Undoes gzip, if that is what the bytes are.
    pub fn unpacked(self, progress: &Progress) -> Result<Self, Cause> {
        if !self.head()?.starts_with(&[0x1f, 0x8b, 8]) {
            return Ok(self);
        }
        let packed = self.whole(progress)?;
        // Measured against what was read so far, a bomb shows itself at once, however large it is.
        let go_on = |decoder: &MultiGzDecoder<&[u8]>, so_far: &[u8]| {
            let read = packed.len() - decoder.get_ref().len();
            limits::check_unpacked(read, so_far.len() as u64).and(progress.check())
        };
        match read_while(MultiGzDecoder::new(&*packed), 0, go_on) {
            Err(Cause::Io(error)) => Err(cut_short(error, "the gzip stream has no end")),
            bytes => Ok(Self::Memory(bytes?.into())),
        }
    }
}

#[cfg(unix)]
fn read_at(file: &File, start: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, start)
}

/// Threads share the file's position, so they take turns.
#[cfg(not(unix))]
fn read_at(mut file: &File, start: u64, bytes: &mut [u8]) -> io::Result<()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    file.seek(io::SeekFrom::Start(start))?;
    file.read_exact(bytes)
}

fn cut_short(error: io::Error, how: &str) -> Cause {
    if error.kind() == io::ErrorKind::UnexpectedEof { Cause::Truncated(how.into()) } else { error.into() }
}

/// Reads at `most` so much of a regular file. Anything else is not even opened, as opening a pipe
/// can block.
pub(super) fn read_regular(path: &Path, most: u64, progress: &Progress) -> Result<Vec<u8>, Cause> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file").into());
    }
    let size = metadata.len().min(most);
    read_all(File::open(path)?.take(size), size, progress)
}

/// `size` is 0 where it is not known.
pub(super) fn read_all(reader: impl Read, size: u64, progress: &Progress) -> Result<Vec<u8>, Cause> {
    limits::BYTES.check(size)?;
    read_while(reader, size as usize, |_, bytes| {
        limits::BYTES.check(bytes.len())?;
        // An endless stream of zeros is no model, however long one waits.
        if size == 0 && bytes.len() as u64 == STEP && bytes.iter().all(|&byte| byte == 0) {
            return Err(Cause::Foreign("it holds only zeros"));
        }
        progress.report(progress::READING, bytes.len(), size as usize)
    })
}

/// Reads to the end in steps, asking `go_on` after each.
pub(super) fn read_while<R: Read>(
    mut reader: R,
    expected: usize,
    go_on: impl Fn(&R, &[u8]) -> Result<(), Cause>,
) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected).map_err(io::Error::from)?;
    while reader.by_ref().take(STEP).read_to_end(&mut bytes)? > 0 {
        go_on(&reader, &bytes)?;
    }
    Ok(bytes)
}
