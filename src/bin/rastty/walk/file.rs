//! A picture or a text of a room.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;

use rastty::load;
use rastty::scene::Image;

/// The most bytes of `CF.ini` or of a text.
const LONGEST_TEXT: u64 = 4 << 20;

/// The numbers of a room's night and of the room, and its files.
pub(super) type RoomFiles = (u32, u32, Vec<RoomFile>);

/// A file on disk, or one that is built in.
#[derive(Clone, Debug)]
pub(super) struct RoomFile {
    pub path: PathBuf,
    pub built_in: Option<&'static [u8]>,
}

impl RoomFile {
    pub fn is(&self, stem: &str, types: &[&str]) -> bool {
        let equals =
            |part: Option<&std::ffi::OsStr>, name| part.is_some_and(|it| it.eq_ignore_ascii_case(name));
        equals(self.path.file_stem(), stem) && types.iter().any(|name| equals(self.path.extension(), name))
    }

    pub fn image(&self) -> Result<Image, String> {
        let image = match self.built_in {
            Some(bytes) => load::decode_image(&self.path.to_string_lossy(), bytes),
            None => load::open_image(&self.path),
        };
        image.map_err(|error| error.to_string())
    }

    /// UTF-8, or what a byte order mark says, or else Windows-1252.
    pub fn text(&self) -> Result<String, String> {
        let bytes = self.built_in.map_or_else(|| self.read().map(Cow::Owned), |bytes| Ok(bytes.into()));
        let bytes = bytes.map_err(|error| format!("{}: {error}", self.path.display()))?;
        let encoding =
            if str::from_utf8(&bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
        Ok(encoding.decode(&bytes).0.into_owned())
    }

    fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if fs::File::open(&self.path)?.take(LONGEST_TEXT + 1).read_to_end(&mut bytes)? as u64 > LONGEST_TEXT {
            return Err(io::Error::other(format!("too large: the limit is {LONGEST_TEXT} bytes")));
        }
        Ok(bytes)
    }
}
