//! Two versions of a model in one scene: side by side, or one at a time in the same place.

use glam::{Mat4, Vec2};
use rastty::analysis::{Diff, distance_color};
use rastty::scene::{Material, Scene};
use rastty::{Model, Style};

use crate::ui::labels::{Labels, ink};
use crate::ui::numbers::Rounded;
use crate::ui::projector::Projector;
use crate::ui::text::Tail;

/// Which versions are in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Shown {
    Old,
    New,
    /// Side by side
    Both,
}

/// The old version is the scene's instance and object 0, and the new one is 1.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// Without its scenes.
    pub diff: Diff,
    /// Of the old version and the new.
    pub names: [String; 2],
    pub shown: Shown,
    /// Whether the last picture held both.
    is_split: bool,
}

impl Comparison {
    /// Also returns the scene that holds both versions.
    pub fn new(mut diff: Diff, names: [String; 2], shown: Shown) -> (Self, Scene) {
        let Scene { origin, up, frame, .. } = diff.new.scene;
        let mut both = Scene { origin, up, frame, ..Scene::default() };
        for (role, version) in [("old", &mut diff.old), ("new", &mut diff.new)] {
            both.add(
                role,
                std::mem::take(&mut version.scene).meshes.pop().unwrap_or_default(),
                Material::white(),
            );
        }
        (Self { diff, names, shown, is_split: false }, both)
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
        let Diff { greatest_distance, color_scale, .. } = self.diff;
        if greatest_distance == 0.0 {
            labels.grid.text(0, 0, " the surfaces are the same ", Style::PANEL);
        } else {
            let at = labels.color_scale(
                0,
                "distance 0",
                format_args!("{}{unit}", Rounded(color_scale)),
                &distance_color,
            );
            if greatest_distance > color_scale {
                let style = ink(distance_color((greatest_distance / color_scale) as f32));
                labels.grid.text(
                    at,
                    0,
                    format_args!(" outliers to {}{unit} ", Rounded(greatest_distance)),
                    style,
                );
            }
        }
        let room = (labels.columns / 2).saturating_sub(8);
        for (version, role) in ["old", "new"].into_iter().enumerate() {
            let place = match self.is_split {
                true if aspect >= 1.0 => Vec2::new(0.25 + 0.5 * version as f32, 1.0),
                true => Vec2::new(0.5, 0.49 + 0.51 * version as f32),
                false if version == self.single() => Vec2::new(0.5, 1.0),
                false => continue,
            };
            let name = Tail(&self.names[version], room);
            labels.label(Some(place), format_args!(" {role}: {name} "), Style::ACCENT);
        }
    }

    /// Labelled lines for the panel.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let Diff { old, new, greatest_distance, chamfer_distance, .. } = &self.diff;
        let sides = ["size x", "size y", "size z"].into_iter().enumerate();
        let sides = sides.map(|(axis, name)| (name, (old.size[axis], new.size[axis])));
        let volume = old.volume.zip(new.volume).map(|volumes| ("volume", volumes));
        let changes = sides.chain([("area", (old.area, new.area))]).chain(volume);
        let changes =
            changes.map(|(name, (old, new))| (name, format!("{} → {}", Rounded(old), Rounded(new))));
        let distances = [("greatest", greatest_distance), ("Chamfer", chamfer_distance)];
        changes.chain(distances.map(|(name, &distance)| (name, Rounded(distance).to_string()))).collect()
    }
}
