//! Walk mode, on rooms of flat colours whose pictures follow from geometry.

mod folders;
mod movement;
mod pictures;

use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage};
use rastty::{Framebuffer, Presenter, Quality, Settings, Target};

use super::game::{Game, Start};
use super::tour::Tour;
use super::world::World;
use crate::export::source::FrameSource;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];
const CLEAR: [u8; 4] = [0; 4];

/// A temporary folder to put rooms in.
struct RoomFolder(tempfile::TempDir);

impl RoomFolder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn place(&self, name: &str) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn write(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.place(name), bytes).unwrap();
        self
    }

    fn draw(self, name: &str, [width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y))).save(self.place(name)).unwrap();
        self
    }

    fn fill(self, name: &str, color: [u8; 4]) -> Self {
        self.draw(name, [4, 4], |_, _| color)
    }

    fn game(&self, start: Start) -> Game {
        Game::new(World::open(self.path()).unwrap(), start).unwrap()
    }

    /// What the player first sees.
    fn view(&self, start: Start) -> Framebuffer {
        still(self.game(start))
    }
}

const SIDE: usize = 240;

fn still(game: Game) -> Framebuffer {
    let mut presenter = Presenter::new();
    presenter.aa = Some(1);
    Tour::new(game, Settings::default()).draw(0.0, &mut presenter, Target::Pixels([SIDE; 2]), Quality::Still);
    presenter.framebuffer().clone()
}
