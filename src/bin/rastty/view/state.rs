//! A document on show: its camera, look, motion and marks.

use std::collections::HashSet;

use glam::Vec3;
use rastty::{Grid, Settings, Style, Survey, Target, View};

use super::controls::{FROM_BELOW, OrbitControls};
use super::guides::Guides;
use super::ruler::Ruler;
use super::section::{placed_section, section_coordinate};
use super::transfer::Transfer;
use crate::document::contents::Document;
use crate::document::defects::Defects;
use crate::options::overrides::Overrides;
use crate::session::Shot;
use crate::terminal::Waker;
use crate::ui::labels::Labels;
use crate::ui::projector::Projector;

/// Degrees a second.
const SPIN: f32 = 40.0;

#[derive(Clone)]
pub struct ViewState {
    pub document: Document,
    pub controls: OrbitControls,
    pub settings: Settings,
    pub guides: Guides,
    pub spin: bool,
    pub ruler: Option<Ruler>,
    /// The share of the width, at the right, that the model keeps out of.
    pub covered: f32,
    /// The view of the last frame.
    pub projector: Projector,
    /// How many of the settings' marks show defects, and their width. They are many, so they stay.
    standing_marks: Option<(usize, f32)>,
}

impl ViewState {
    /// The view that the document's overrides ask for.
    pub fn new(document: Document) -> Self {
        let Overrides { camera, look, inspection, motion } = &document.overrides;
        let guides = Guides { axes: inspection.axes, bounds: inspection.bounds };
        let mut settings = look.settings();
        let placed = |(section, coordinate)| placed_section(&document.model, section, coordinate);
        settings.section = inspection.section_at.map(placed).or(inspection.section);
        let mut camera = camera.for_model(&document.model);
        if settings.view == View::Overhang {
            camera.pitch.get_or_insert(FROM_BELOW);
        }
        let mut controls = OrbitControls::new(camera, document.outline(false));
        controls.set_outline(document.outline(guides.bounds));
        if motion.spin {
            controls.make_room_to_spin();
        }
        Self {
            spin: motion.spin,
            document,
            controls,
            settings,
            guides,
            ruler: None,
            covered: 0.0,
            projector: Projector::default(),
            standing_marks: None,
        }
    }

    /// Shows another model. The look stays, unless the preferences for its kind of file differ, and
    /// so does the camera, in the files' own coordinates, unless it would lose sight of the model.
    pub fn replace(&mut self, document: Document) {
        let old = std::mem::replace(self, Self::new(document));
        let same_wishes = old.document.overrides == self.document.overrides;
        let asked_section = self.settings.section;
        if same_wishes {
            self.settings.clone_from(&old.settings);
            self.guides = old.guides;
            self.spin = old.spin;
            self.refit();
            if self.spin {
                self.controls.make_room_to_spin();
            }
        }
        let Some(carry) = Transfer::between(&old.document, &self.document) else { return };
        let kept = carry.orbit(old.controls.orbit());
        if carry.is_same_box() {
            self.controls.resume(&old.controls);
        } else if carry.keeps_in_sight(&kept, old.projector.aspect) {
            self.controls.hold_at(kept);
        } else {
            let is_placed = self.document.overrides.inspection.section_at.is_some();
            self.settings.section = if is_placed { asked_section } else { self.settings.section };
            return;
        }
        if let (Some(section), true) = (old.settings.section, same_wishes) {
            let coordinate = section_coordinate(&old.document.model, section) * carry.unit_ratio;
            let moved = placed_section(&self.document.model, section, coordinate);
            self.settings.section = Some(if (0.0..=1.0).contains(&moved.fraction) { moved } else { section });
        }
    }

    /// Shows a newer version of the model, and keeps all that the user has done.
    pub fn update(&mut self, mut document: Document) {
        let [old, new] = [&self.document, &document].map(|document| &document.model.scene().objects);
        let hidden = old.iter().zip(&self.document.model.hidden).filter(|(_, hidden)| **hidden);
        let hidden: HashSet<_> = hidden.map(|(name, _)| name).collect();
        document.model.hidden = match new == old {
            true => self.document.model.hidden.clone(),
            false => new.iter().map(|name| hidden.contains(name)).collect(),
        };
        document.playback.resume(&self.document.playback, document.model.scene());
        if let (Some(new), Some(old)) = (&mut document.comparison, &self.document.comparison) {
            new.shown = old.shown;
        }
        let mut ruler = self.ruler.take();
        ruler.iter_mut().for_each(Ruler::clear);
        self.replace(document);
        self.ruler = ruler;
    }

    /// Fits the camera to the model as it stands now, and to its box while that is shown.
    pub fn refit(&mut self) {
        self.controls.set_outline(self.document.outline(self.guides.bounds));
    }

    /// Lets time pass, and says whether anything moves. A held model does not spin.
    pub fn advance(&mut self, seconds: f32, held: bool) -> bool {
        let spins = self.spin && !self.document.is_empty();
        let playback = &mut self.document.playback;
        if spins && !held {
            self.controls.spin(SPIN * seconds);
        }
        if playback.is_playing() {
            playback.advance(seconds);
        }
        spins || playback.is_playing()
    }

    /// Makes the section cut away the side that the camera is on.
    pub fn open_section_to_camera(&mut self) {
        if let Some(section) = &mut self.settings.section {
            let axis = self.document.model.to_world().transform_vector3(Vec3::AXES[section.axis]);
            section.flipped = axis.dot(self.controls.camera().axes()[2]) < 0.0;
        }
    }

    /// Does the analysis that the chosen view shows: in the background, or without a waker at once.
    /// Says whether a result has just come.
    pub fn analyse(&mut self, waker: Option<&Waker>) -> bool {
        let Document { model, defects, .. } = &mut self.document;
        self.settings.view == View::Defects
            && defects.request(waker, || {
                let model = model.clone();
                move || Defects::find(&model)
            })
    }

    /// Whether the chosen view still waits for [`ViewState::analyse`].
    pub fn is_analysing(&self) -> bool {
        self.settings.view == View::Defects && self.document.defects.get().is_none()
    }

    /// What to draw on a target.
    pub fn shot(&mut self, target: Target) -> Shot<'_> {
        let aspect = target.aspect();
        // Defects are found in the pose at rest.
        self.document.pose(self.settings.view == View::Defects);
        let Document { model, comparison, .. } = &mut self.document;
        let Settings { section, view, ground, .. } = self.settings;
        let in_place = section.is_some()
            || view == View::Defects
            || ground
            || self.ruler.is_some()
            || self.guides.bounds;
        let free = aspect * (1.0 - self.covered);
        self.controls
            .set_aspect(comparison.as_mut().map_or(free, |versions| versions.share(aspect, in_place)));
        let mut camera = self.controls.camera();
        if comparison.is_none() {
            let aside = camera.axes()[0] * camera.half_height() * (aspect - free);
            camera.eye += aside;
            camera.target += aside;
        }
        self.projector = Projector::new(model, camera, aspect, target.pixels()[1]);
        if let Some(versions) = comparison {
            versions.arrange(model, &self.projector, self.controls.radius(aspect >= 1.0));
            // A shadow map covers the model's box, which versions side by side have left.
            self.settings.shadows = false;
        }
        self.place_marks();
        Shot { model: &self.document.model, camera, settings: &self.settings }
    }

    fn place_marks(&mut self) {
        let Self { document, projector, settings, .. } = self;
        let marks = &mut settings.marks;
        match (document.defects.get().filter(|_| settings.view == View::Defects), self.standing_marks) {
            (Some(_), Some((count, width))) if width == projector.line_width => marks.truncate(count),
            (defects, _) => {
                marks.clear();
                self.standing_marks = defects.map(|defects| {
                    defects.mark(projector, marks);
                    (marks.len(), projector.line_width)
                });
            }
        }
        self.guides.mark(projector, document, marks);
        self.ruler.iter().for_each(|ruler| ruler.mark(projector, marks));
    }

    /// What lies under each place of the last shot.
    pub fn survey(&self) -> Survey {
        Survey::new(&self.document.model, &self.projector.camera, &self.settings, self.projector.aspect)
    }

    /// Writes the labels and legends that belong to the last shot.
    pub fn label(&self, labels: &mut Labels) {
        let unit = &self.document.unit_suffix();
        self.guides.label(&self.projector, &self.document, labels);
        self.ruler.iter().for_each(|ruler| ruler.label(&self.projector, unit, labels));

        let comparison = self.document.comparison.as_ref();
        comparison.iter().for_each(|versions| versions.legend(self.projector.aspect, unit, labels));
        if let Some(defects) = self.document.defects.get().filter(|_| self.settings.view == View::Defects) {
            defects.legend(labels.grid, comparison.is_some().into());
        }
    }

    /// Writes on one row where the section stands and what the overhang view marks, and returns the next column.
    pub fn report(&self, grid: &mut Grid, row: usize) -> usize {
        let mut at = 0;
        if let Some(section) = self.settings.section {
            let name = ['x', 'y', 'z'][section.axis];
            let place = self.document.rounded(section_coordinate(&self.document.model, section));
            let unit = self.document.unit_suffix();
            let percent = section.fraction * 100.0;
            at = grid.text(
                at,
                row,
                format_args!(" section {name} = {place}{unit} ({percent:.0}%) "),
                Style::PANEL,
            );
        }
        if self.settings.view == View::Overhang {
            let text = format_args!(" overhangs past {}° ", self.settings.overhang_degrees);
            at = grid.text(at, row, text, Style::ALERT);
        }
        at
    }
}
