//! The real binary: in pipes, writing files, and in a pty. The widget is held against it.

#[path = "../support/mod.rs"]
mod support;

mod assets;
mod diff;
mod export;
mod learn;
mod preferences;
mod print;
mod several;
mod usage;
#[cfg(unix)]
mod viewer;
#[cfg(feature = "ratatui")]
mod widget;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use image::RgbaImage;

/// An empty folder to run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The binary with no terminal and no environment. Arguments are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rastty"));
        command.args(arguments.split(' ')).env_clear().current_dir(self.0.path());
        command
    }

    /// What a run that has to succeed prints.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success() && stderr.is_empty(), "{status}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// The message of a run that has to end with this status.
    #[track_caller]
    fn fail(&self, arguments: &str, status: i32) -> String {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}");
        String::from_utf8(output.stderr).unwrap()
    }

    #[track_caller]
    fn picture(&self, arguments: &str) -> RgbaImage {
        self.run(&format!("{arguments} -o picture.png"));
        image::open(self.path("picture.png")).unwrap().into_rgba8()
    }
}

#[track_caller]
fn run(arguments: &str) -> String {
    Folder::new().run(arguments)
}

/// The faces of [`box_obj`], the last of which is its front.
const BOX_FACES: [&str; 6] = ["1 3 4 2", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6", "5 6 8 7"];

/// A box from the origin, as OBJ.
fn box_obj([x, y, z]: [u32; 3], faces: &[&str]) -> String {
    let corners = (0..8).map(|i| format!("v {} {} {}\n", (i & 1) * x, (i >> 1 & 1) * y, (i >> 2) * z));
    corners.chain(faces.iter().map(|face| format!("f {face}\n"))).collect()
}

/// The width and height of what is opaque.
fn extent(picture: &RgbaImage) -> [u32; 2] {
    let covered = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 127).map(|(x, y, _)| [x, y]);
    [0, 1].map(|axis| {
        let places = covered.clone().map(|place| place[axis]);
        places.clone().max().unwrap() - places.min().unwrap() + 1
    })
}
