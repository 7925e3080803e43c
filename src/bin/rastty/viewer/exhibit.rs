//! A model on show: its camera, look, motion and marks. It needs no terminal.

use std::sync::Arc;

use glam::Vec3;

use super::defects::Defects;
use super::guides::Guides;
use super::lens::{Figure, Lens, Sheet};
use super::ruler::Ruler;
use super::subject::Subject;
use super::viewpoint::{Home, Viewpoint};
use crate::session::Shot;
use rastty::scene::Up;
use rastty::{Grid, Style};
use rastty::{Settings, Survey, View};

/// Degrees a second.
const SPIN: f32 = 40.0;

/// How the user has asked for models to be shown.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub settings: Settings,
    pub home: Home,
    pub guides: Guides,
    pub up: Option<Up>,
    pub clip: Option<String>,
    pub time: Option<f32>,
    pub spin: bool,
}

#[derive(Clone)]
pub struct Exhibit {
    pub subject: Subject,
    pub viewpoint: Viewpoint,
    pub settings: Settings,
    pub guides: Guides,
    pub spin: bool,
    pub ruler: Option<Ruler>,
    /// Found when they are first asked for.
    pub defects: Option<Arc<Defects>>,
    /// The share of the width, at the right, that the model keeps out of.
    pub covered: f32,
    /// The view of the last frame.
    pub lens: Lens,
    /// How many of the settings' marks show defects, and their pen. They are many, so they stay.
    standing_marks: Option<(usize, f32)>,
}

impl Exhibit {
    pub fn new(subject: Subject, setup: &Setup) -> Self {
        let mut exhibit = Self {
            viewpoint: Viewpoint::new(setup.home, subject.outline(false)),
            subject,
            settings: setup.settings.clone(),
            guides: setup.guides,
            spin: setup.spin,
            ruler: None,
            defects: None,
            covered: 0.0,
            lens: Lens::default(),
            standing_marks: None,
        };
        exhibit.open();
        exhibit
    }

    /// Shows another model, with a new camera and the same look.
    pub fn replace(&mut self, subject: Subject, home: Home) {
        self.viewpoint = Viewpoint::new(home, subject.outline(false));
        self.ruler = None;
        self.put(subject);
        self.open();
    }

    fn open(&mut self) {
        self.refit();
        if self.spin {
            self.viewpoint.make_room_to_spin();
        }
    }

    /// Shows a newer version of the model, and keeps all that the user has done.
    pub fn update(&mut self, mut subject: Subject) {
        let (old, new) = (&self.subject.model, &mut subject.model);
        let hidden_names = old.scene().objects.iter().zip(&old.hidden).filter(|(_, hidden)| **hidden);
        let hidden_names: std::collections::HashSet<_> = hidden_names.map(|(name, _)| name).collect();
        new.hidden = if new.scene().objects == old.scene().objects {
            old.hidden.clone()
        } else {
            new.scene().objects.iter().map(|name| hidden_names.contains(name)).collect()
        };
        subject.playback.resume(&self.subject.playback, subject.model.scene());
        self.ruler.iter_mut().for_each(Ruler::clear);
        self.put(subject);
    }

    fn put(&mut self, subject: Subject) {
        (self.subject, self.defects, self.standing_marks) = (subject, None, None);
        self.refit();
    }

    /// Fits the camera to the model as it stands now, and to its box while that is shown.
    pub fn refit(&mut self) {
        self.viewpoint.set_outline(self.subject.outline(self.guides.bounds));
    }

    /// Lets time pass, and says whether anything moves. A held model does not spin.
    pub fn advance(&mut self, seconds: f32, held: bool) -> bool {
        let spins = self.spin && !self.subject.is_empty();
        let playback = &mut self.subject.playback;
        if spins && !held {
            self.viewpoint.spin(SPIN * seconds);
        }
        if playback.is_playing() {
            playback.advance(seconds);
        }
        spins || playback.is_playing()
    }

    /// Makes the section cut away the side that the camera is on.
    pub fn open_section_to_camera(&mut self) {
        if let Some(section) = &mut self.settings.section {
            let axis = self.subject.model.to_world().transform_vector3(Vec3::AXES[section.axis]);
            section.flipped = axis.dot(self.viewpoint.camera().axes()[2]) < 0.0;
        }
    }

    pub fn lacks_defects(&self) -> bool {
        self.settings.view == View::Defects && self.defects.is_none()
    }

    /// What to draw in a picture of this shape and height in pixels.
    pub fn shot(&mut self, aspect: f32, pixel_rows: usize) -> Shot<'_> {
        // Defects are found in the pose at rest.
        self.subject.pose(self.settings.view == View::Defects);
        let Subject { model, comparison, .. } = &mut self.subject;
        let Settings { section, view, ground, .. } = self.settings;
        let in_place = section.is_some()
            || view == View::Defects
            || ground
            || self.ruler.is_some()
            || self.guides.bounds;
        let free = aspect * (1.0 - self.covered);
        self.viewpoint
            .set_aspect(comparison.as_mut().map_or(free, |versions| versions.share(aspect, in_place)));
        let mut camera = self.viewpoint.camera();
        if comparison.is_none() {
            let aside = camera.axes()[0] * camera.half_height() * (aspect - free);
            (camera.eye, camera.target) = (camera.eye + aside, camera.target + aside);
        }
        let lens = Lens::new(model, camera, aspect, pixel_rows);
        self.lens = lens;
        if let Some(versions) = comparison {
            versions.arrange(model, &lens, self.viewpoint.radius(aspect >= 1.0));
            // A shadow map covers the model's box, which versions side by side have left.
            self.settings.shadows = false;
        }

        let marks = &mut self.settings.marks;
        match (self.defects.as_ref().filter(|_| self.settings.view == View::Defects), self.standing_marks) {
            (Some(_), Some((count, pen))) if pen == lens.pen => marks.truncate(count),
            (defects, _) => {
                marks.clear();
                self.standing_marks = defects.map(|defects| {
                    defects.mark(&lens, marks);
                    (marks.len(), lens.pen)
                });
            }
        }
        if self.guides.axes || self.guides.bounds {
            self.guides.mark(&lens, self.subject.bounds(), marks);
        }
        self.ruler.iter().for_each(|ruler| ruler.mark(&lens, marks));
        Shot { model: &self.subject.model, camera: lens.camera, settings: &self.settings }
    }

    /// What lies under each place of the last shot.
    pub fn survey(&self) -> Survey {
        Survey::new(&self.subject.model, &self.lens.camera, &self.settings, self.lens.aspect)
    }

    /// Writes the labels and legends that belong to the last shot.
    pub fn label(&self, sheet: &mut Sheet) {
        let unit = self.subject.unit.as_str();
        if self.guides.axes || self.guides.bounds {
            self.guides.label(&self.lens, self.subject.bounds(), unit, sheet);
        }
        self.ruler.iter().for_each(|ruler| ruler.label(&self.lens, unit, sheet));

        let comparison = self.subject.comparison.as_ref();
        comparison.iter().for_each(|versions| versions.legend(self.lens.aspect, unit, sheet));
        if let Some(defects) = self.defects.as_ref().filter(|_| self.settings.view == View::Defects) {
            defects.legend(sheet.grid, comparison.is_some().into());
        }
    }

    /// Writes on one row where the section stands and what the overhang view marks, and returns the next column.
    pub fn report(&self, grid: &mut Grid, row: usize) -> usize {
        let mut at = 0;
        if let Some(section) = self.settings.section {
            let (model, axis) = (&self.subject.model, section.axis);
            let offset = model.bounds().min[axis] + section.fraction * model.bounds().size()[axis];
            let place = Figure(model.scene().origin[axis] + f64::from(offset));
            let (name, unit, percent) = (['x', 'y', 'z'][axis], &self.subject.unit, section.fraction * 100.0);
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
