//! Two versions of a model in one scene: side by side, or one at a time in the same place.

use glam::{DVec3, Mat4, Vec2};
use rastty::analysis::{Diff, Version, distance_color};
use rastty::scene::{Material, Scene};
use rastty::{Model, Style};

use crate::ui::labels::Labels;
use crate::ui::numbers::Rounded;
use crate::ui::projector::Projector;
use crate::ui::text::Tail;

/// The columns of the legend's colour bar.
const BAR_WIDTH: usize = 24;

/// Which versions are in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Shown {
    Old,
    New,
    /// Side by side
    Both,
}

/// What is known of one version.
#[derive(Clone, Debug)]
pub struct Measures {
    pub name: String,
    pub size: DVec3,
    pub area: f64,
    pub volume: Option<f64>,
}

/// The old version is the scene's instance and object 0, and the new one is 1.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub versions: [Measures; 2],
    pub greatest_distance: f64,
    pub shown: Shown,
    /// Whether the last picture held both.
    is_split: bool,
}

impl Comparison {
    /// Also returns the scene that holds both versions.
    pub fn new(diff: Diff, [old_name, new_name]: [String; 2], shown: Shown) -> (Self, Scene) {
        let Scene { origin, up, frame, .. } = diff.new.scene;
        let mut both = Scene { origin, up, frame, ..Scene::default() };
        let versions =
            [("old", old_name, diff.old), ("new", new_name, diff.new)].map(|(role, name, version)| {
                let Version { mut scene, size, area, volume, .. } = version;
                both.add(role, scene.meshes.pop().unwrap_or_default(), Material::white());
                Measures { name, size, area, volume }
            });
        (Self { versions, greatest_distance: diff.greatest_distance, shown, is_split: false }, both)
    }

    /// Shows the other version alone.
    pub fn flip(&mut self) {
        self.shown = if self.shown == Shown::Old { Shown::New } else { Shown::Old };
    }

    /// Decides whether both are drawn, and returns the shape of the space that each then has.
    /// Whatever points at true coordinates needs one version `in_place`.
    pub fn share(&mut self, aspect: f32, in_place: bool) -> f32 {
        self.is_split = self.shown == Shown::Both && !in_place;
        match self.is_split {
            false => aspect,
            true if aspect >= 1.0 => aspect / 2.0,
            true => aspect * 2.0,
        }
    }

    /// Hides one version, or moves the two apart across the view. `radius` is in camera units.
    pub fn arrange(&self, model: &mut Model, projector: &Projector, radius: f32) {
        let [right, up, _] = projector.camera.axes();
        let quarter = projector.camera.half_height() / 2.0;
        let (direction, reach) =
            if projector.aspect >= 1.0 { (right, quarter * projector.aspect) } else { (-up, quarter) };
        // Close up, they part further so as not to touch.
        let offset = projector.to_scene(direction * reach.max(radius)) * f32::from(self.is_split);
        for (version, side) in [-1.0, 1.0].into_iter().enumerate() {
            model.place(version, Mat4::from_translation(offset * side));
            model.hidden[version] = !self.is_split && version != self.single();
        }
    }

    fn single(&self) -> usize {
        usize::from(self.shown != Shown::Old)
    }

    /// Names the versions, and explains the colours on the first row.
    pub fn legend(&self, aspect: f32, unit: &str, labels: &mut Labels) {
        let grid = &mut *labels.grid;
        if self.greatest_distance == 0.0 {
            grid.text(0, 0, " the surfaces are the same ", Style::PANEL);
        } else {
            let mut at = grid.text(0, 0, " distance 0 ", Style::PANEL);
            let width = BAR_WIDTH.min(grid.columns() / 4).max(2);
            for step in 0..width {
                let color = distance_color(step as f32 / (width - 1) as f32);
                at = grid.text(at, 0, ' ', Style { foreground: color, background: Some(color) });
            }
            grid.text(at, 0, format_args!(" {}{unit} ", Rounded(self.greatest_distance)), Style::PANEL);
        }
        let room = (grid.columns() / 2).saturating_sub(8);
        for (version, role) in ["old", "new"].into_iter().enumerate() {
            let place = match self.is_split {
                true if aspect >= 1.0 => Vec2::new(0.25 + 0.5 * version as f32, 1.0),
                true => Vec2::new(0.5, 0.49 + 0.51 * version as f32),
                false if version == self.single() => Vec2::new(0.5, 1.0),
                false => continue,
            };
            let name = Tail(&self.versions[version].name, room);
            labels.label(Some(place), format_args!(" {role}: {name} "), Style::ACCENT);
        }
    }

    /// Labelled lines for the panel.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let change =
            |(name, _, [old, new]): (_, _, [f64; 2])| (name, format!("{} → {}", Rounded(old), Rounded(new)));
        self.changes().map(change).collect()
    }

    /// Each measure that both versions have: its name, its power of length, and the two values.
    pub fn changes(&self) -> impl Iterator<Item = (&'static str, usize, [f64; 2])> {
        let [old, new] = &self.versions;
        let sides = ["size x", "size y", "size z"].into_iter().enumerate();
        let sides = sides.map(|(axis, name)| (name, 1, [old.size[axis], new.size[axis]]));
        let volume = old.volume.zip(new.volume).map(|volumes| ("volume", 3, volumes.into()));
        sides.chain([("area", 2, [old.area, new.area])]).chain(volume)
    }
}
