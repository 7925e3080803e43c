//! Four labelled views at one scale, laid out as on a drawing in third-angle projection.

use std::path::PathBuf;

use glam::Vec3;
use rastty::{Framebuffer, Grid, Hold, Orbit, Presenter, Quality, Stats, Style, Target, text_width};

use super::guides::Guides;
use super::legend::draw_legends;
use super::state::ViewState;
use crate::export::mosaic::Mosaic;
use crate::export::source::FrameSource;
use crate::ui::projector::Projector;
use crate::ui::text::Tail;

/// The name, the yaw and the pitch of each view, row by row. `None` is the model's opening view.
const VIEWS: [(&str, Option<[f32; 2]>); 4] = [
    ("top", Some([0.0, 90.0])),
    ("three-quarter", None),
    ("front", Some([0.0, 0.0])),
    ("side", Some([90.0, 0.0])),
];
/// A view with fewer rows has no room for figures beside its edges, and only its caption has them.
const ROWS_FOR_BOX: usize = 16;

pub struct ViewSheet {
    view: ViewState,
    mosaic: Mosaic,
    /// How each view was last drawn.
    projectors: Vec<Projector>,
    /// Of the three-quarter view, which has the legend.
    stats: Stats,
}

impl ViewSheet {
    pub fn new(mut view: ViewState) -> Self {
        view.analyse(None);
        view.document.camera = None;
        view.document.prepare(false);
        Self { view, mosaic: Mosaic(Target::Pixels([1; 2])), projectors: Vec::new(), stats: Stats::default() }
    }

    /// The cells of each view's picture. A row of caption is above each, and a column between two.
    fn tile_size(&self) -> [usize; 2] {
        let [columns, rows] = self.mosaic.cells();
        [columns.saturating_sub(1) / 2, rows.saturating_sub(3) / 2].map(|count| count.max(1))
    }

    fn corner(&self, view: usize) -> [usize; 2] {
        let [columns, rows] = self.tile_size();
        [view % 2 * (columns + 1), 2 + view / 2 * (rows + 1)]
    }

    /// Parallel cameras, all as far away as the view that needs most.
    fn orbits(&self, aspect: f32) -> [Orbit; 4] {
        let opening = self.view.controls.orbit();
        let document = &self.view.document;
        let (outline, target) =
            document.outline_of_pose().unwrap_or_else(|| (document.outline(false), Vec3::ZERO));
        let orbits = VIEWS.map(|(_, angles)| {
            let [yaw, pitch] = angles.unwrap_or([opening.yaw, opening.pitch]);
            Orbit { yaw, pitch, target: Vec3::ZERO, orthographic: true, ..opening }
        });
        let margin = if self.tile_size()[1] >= ROWS_FOR_BOX { 1.15 } else { 1.0 };
        let needed =
            orbits.iter().map(|orbit| orbit.nearest(&outline, aspect, Hold::Still)).fold(0.0, f32::max);
        let distance = self.view.document.overrides.camera.distance.unwrap_or(needed * margin);
        orbits.map(|orbit| Orbit { distance, target, ..orbit })
    }

    fn guides(&self, view: usize) -> Guides {
        let has_box = VIEWS[view].1.is_some() && self.tile_size()[1] >= ROWS_FOR_BOX;
        let asked = &self.view.document.overrides.inspection;
        Guides { axes: asked.axes, bounds: has_box || asked.bounds }
    }

    /// The file's axes across and up a view, with the model's size along each.
    fn caption(&self, projector: &Projector) -> String {
        let document = &self.view.document;
        let [right, up, _] = projector.camera.axes();
        let [across, upward] = [right, up].map(|direction| {
            let axis = projector.to_scene(direction).abs().max_position();
            format!("{} {}", ['x', 'y', 'z'][axis], document.rounded(document.bounds().size()[axis]))
        });
        format!("{across} wide, {upward} high")
    }
}

impl FrameSource for ViewSheet {
    fn draw(&mut self, _phase: f32, presenter: &mut Presenter, target: Target, quality: Quality) -> Stats {
        self.mosaic = Mosaic(target);
        self.projectors.clear();
        let tile = self.mosaic.tile(self.tile_size());
        let mut whole = Framebuffer::new(0, 0);
        self.mosaic.begin(&mut whole, self.view.settings.background);

        for (number, orbit) in self.orbits(tile.aspect()).into_iter().enumerate() {
            self.view.controls.hold_at(orbit);
            self.view.guides = self.guides(number);
            let shot = self.view.shot(tile);
            let stats = presenter.present(shot.model, &shot.camera, shot.settings, tile, quality);
            if VIEWS[number].1.is_none() {
                self.stats = stats;
            }
            self.mosaic.paste(&mut whole, presenter.framebuffer(), self.corner(number));
            self.projectors.push(self.view.projector);
        }
        *presenter.framebuffer_mut() = whole;
        self.stats
    }

    fn files(&self) -> Vec<PathBuf> {
        self.view.document.files.clone()
    }

    fn annotate(&self, grid: &mut Grid) {
        let document = &self.view.document;
        let size = format!("  {}", document.dimensions());
        let at = grid.text(
            1,
            0,
            Tail(&document.name, grid.columns().saturating_sub(text_width(&size) + 1)),
            Style::ACCENT,
        );
        grid.text(at, 0, size, Style::PANEL);
        for (number, (projector, (name, angles))) in self.projectors.iter().zip(VIEWS).enumerate() {
            let mut labels = self.mosaic.labels(grid, self.corner(number), self.tile_size());
            self.guides(number).label(projector, document, &mut labels);
            if angles.is_none() {
                draw_legends(&self.view, &self.stats, &mut labels);
            }
            let [left, top] = labels.corner;
            let at = grid.text(left + 1, top.saturating_sub(1), name, Style::ACCENT);
            if angles.is_some() {
                grid.text(
                    at,
                    top.saturating_sub(1),
                    format_args!("  {}", self.caption(projector)),
                    Style::PANEL,
                );
            }
        }
    }
}
