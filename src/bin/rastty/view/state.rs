//! A document on show: its camera, look, motion and marks.

use glam::Vec3;
use rastty::color::linear_rgb;
use rastty::{Grid, Hold, Mark, Mode, Orbit, Settings, Style, Survey, Target, View};

use super::controls::{FROM_BELOW, OrbitControls};
use super::guides::Guides;
use super::look::{self, LookAction};
use super::ruler::Ruler;
use super::scene_camera::orbit_of_camera;
use super::section::{placed_section, section_coordinate};
use super::skeleton::Skeleton;
use super::transfer::Transfer;
use crate::document::coloring::ColorKey;
use crate::document::contents::Document;
use crate::document::defects::Defects;
use crate::options::choices::ViewChoice;
use crate::options::overrides::Overrides;
use crate::session::Shot;
use crate::terminal::Waker;
use crate::ui::labels::Labels;
use crate::ui::numbers::coordinate;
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
    pub skeleton: Option<Skeleton>,
    /// The group to pick out.
    pub highlight: Option<usize>,
    /// More lines to draw, with their colours.
    pub extra_lines: Vec<([Vec3; 2], [u8; 3])>,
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
        let Overrides { camera, look, inspection, motion, asset, .. } = &document.overrides;
        let guides = Guides { axes: inspection.axes, bounds: inspection.bounds };
        let mut settings = look.settings();
        settings.backdrop = asset.backdrop;
        let placed = |(section, place)| placed_section(&document.model, section, place);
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
            skeleton: asset.skeleton.then(|| Skeleton::of(document.model.scene())).flatten(),
            highlight: None,
            extra_lines: Vec::new(),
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
        // `diff` chooses a camera for each pair.
        let same_wishes =
            Overrides { camera: self.document.overrides.camera, ..old.document.overrides.clone() }
                == self.document.overrides;
        let asked_section = self.settings.section;
        if same_wishes {
            self.settings.clone_from(&old.settings);
            self.guides = old.guides;
            self.spin = old.spin;
            self.skeleton = old
                .skeleton
                .as_ref()
                .and_then(|_| Skeleton::of(self.document.model.scene()))
                .or(self.skeleton.take());
            self.document.keep_look(&old.document);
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
            let place = section_coordinate(&old.document.model, section) * carry.unit_ratio;
            let moved = placed_section(&self.document.model, section, place);
            self.settings.section = Some(if (0.0..=1.0).contains(&moved.fraction) { moved } else { section });
        }
    }

    /// Shows a newer version of the model, and keeps all that the user has done.
    pub fn update(&mut self, mut document: Document) {
        document.resume(&self.document);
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
    fn open_section_to_camera(&mut self) {
        if let Some(section) = &mut self.settings.section {
            let axis = self.document.model.to_world().transform_vector3(Vec3::AXES[section.axis]);
            section.flipped = axis.dot(self.controls.camera().axes()[2]) < 0.0;
        }
    }

    /// What the colours show.
    pub fn view(&self) -> ViewChoice {
        if self.document.shows_thickness {
            ViewChoice::Thickness
        } else {
            ViewChoice::Rendered(self.settings.view)
        }
    }

    pub fn set_view(&mut self, view: ViewChoice) {
        self.settings.view = view.rendered();
        self.document.shows_thickness = view == ViewChoice::Thickness;
    }

    /// Changes the look, and returns a caption unless a reading on the screen says it all.
    pub fn restyle(&mut self, action: LookAction) -> Option<String> {
        if let LookAction::NextView(by) = action {
            self.set_view(look::view_after(self.view(), by));
            self.controls.look_from_below(self.settings.view == View::Overhang);
            return Some(look::explained("view", self.view()));
        }
        if action == LookAction::Edges {
            self.settings.edges.get_or_insert_with(|| self.document.model.is_machined());
        }
        let caption = look::apply(action, &mut self.settings);
        self.document.shows_thickness &= self.settings.view == View::Shaded;
        if action == LookAction::SectionAxis {
            self.open_section_to_camera();
        }
        caption
    }

    /// Does the analysis that the view shows: in the background, or without a waker at once. Says
    /// whether a result has just come.
    pub fn analyse(&mut self, waker: Option<&Waker>) -> bool {
        let Document { model, defects, file_findings, .. } = &mut self.document;
        let has_found = self.settings.view == View::Defects
            && defects.request(waker, || {
                let model = model.clone();
                let findings = file_findings.clone();
                move || Defects::find(&model).with_file(findings)
            });
        let has_measured = self.ruler.as_mut().is_some_and(|ruler| ruler.fit_circle(model, waker));
        self.document.recolor(waker) || has_found || has_measured
    }

    /// Whether the view still waits for [`ViewState::analyse`].
    pub fn is_analysing(&self) -> bool {
        (self.settings.view == View::Defects && self.document.defects.get().is_none())
            || self.document.recoloring.is_busy()
    }

    /// Fits a camera that the user has left free to the model's present pose, and not to all its motion.
    pub fn frame_pose(&mut self, aspect: f32) {
        self.document.prepare(self.settings.view == View::Defects);
        if self.controls.is_free()
            && !self.guides.bounds
            && let Some((outline, middle)) = self.document.outline_of_pose()
        {
            let mut orbit = self.controls.orbit();
            orbit.fit(&outline, aspect, Hold::Still);
            self.controls.hold_at(Orbit { target: orbit.target + middle, ..orbit });
        }
    }

    /// What to draw on a target.
    pub fn shot(&mut self, target: Target) -> Shot<'_> {
        let aspect = target.aspect();
        // Defects are found in the pose at rest.
        self.document.prepare(self.settings.view == View::Defects);
        if let Some(camera) = self.document.camera {
            self.controls.hold_at(orbit_of_camera(&self.document.model, camera));
        }
        self.apply_highlight();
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
        // Block shapes are fitted to many pixels, and a line of one would be lost in its cell.
        let is_fitted =
            matches!(target, Target::Cells(format, _) if format.mode == Mode::Blocks && !format.thin_lines);
        self.projector =
            Projector::new(model, camera, aspect, target.pixels()[1] * if is_fitted { 4 } else { 1 });
        if let Some(versions) = comparison {
            versions.arrange(model, &self.projector, self.controls.radius(aspect >= 1.0));
            // A shadow map covers the model's box, which versions side by side have left.
            self.settings.shadows = false;
        }
        self.place_marks();
        Shot { model: self.document.drawn(), camera, settings: &self.settings }
    }

    fn apply_highlight(&mut self) {
        let objects = self.highlight.map_or(0..0, |group| self.document.groups().objects(group));
        self.settings.highlight = (objects.len() == 1).then_some(objects.start);
        if objects.len() > 1 {
            let color = Some(linear_rgb(Style::ACCENT.foreground));
            self.document.model.tints[objects].iter_mut().for_each(|tint| tint.color = color);
        }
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
        self.skeleton.iter().for_each(|skeleton| skeleton.mark(&document.model, projector, marks));
        marks.extend(self.extra_lines.iter().map(|&(ends, color)| projector.line(ends, color)));
        if let Some(ColorKey::Thickness { thinnest: Some(wall), .. }) = document.color_key() {
            let ends = wall.ends.map(|end| end.as_vec3());
            marks.push(Mark { width: 2.5 * projector.line_width, ..projector.line(ends, [255; 3]) });
        }
        self.ruler.iter().for_each(|ruler| ruler.mark(projector, marks));
    }

    /// What lies under each place of the last shot.
    pub fn survey(&self) -> Survey {
        Survey::new(self.document.drawn(), &self.projector.camera, &self.settings, self.projector.aspect)
    }

    /// Writes the labels that belong to the last shot.
    pub fn label(&self, labels: &mut Labels) {
        self.guides.label(&self.projector, &self.document, labels);
        self.ruler.iter().for_each(|ruler| ruler.label(&self.projector, &self.document, labels));
    }

    /// Writes on one row where the section stands and what the overhang view marks, and returns the next column.
    pub fn report(&self, grid: &mut Grid, row: usize) -> usize {
        let mut at = 0;
        if let Some(section) = self.settings.section {
            let name = ['x', 'y', 'z'][section.axis];
            let model = &self.document.model;
            let place = coordinate(section_coordinate(model, section), model.bounds().size().max_element());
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
