//! Marks on what is wrong with a mesh.

use glam::Vec3;
use hashbrown::HashSet;
use rastty::{Grid, Mark, Model, Style, analysis};

use crate::ui::labels::ink;
use crate::ui::projector::Projector;

/// Past this many lines of one kind, those that fall together on a coarse grid are drawn as one.
const MANY_LINES: usize = 5_000;
/// Cells of that grid along the model's largest side.
const GRID: f32 = 40.0;

/// The defects of one kind.
struct DefectGroup {
    name: &'static str,
    color: [u8; 3],
    count: usize,
    lines: Vec<[Vec3; 2]>,
}

/// What [`analysis::check`] found, as lines to draw.
pub struct Defects {
    /// Only those that occur. The later ones are drawn over the earlier.
    kinds: Vec<DefectGroup>,
    is_sound: bool,
}

impl Defects {
    pub fn find(model: &Model) -> Self {
        let report = analysis::check(model.scene());
        let is_sound = report.is_sound();
        let cell = model.bounds().size().max_element() / GRID;
        let kind =
            |name, color, count, lines| DefectGroup { name, color, count, lines: thinned(lines, cell) };
        let faces = |name, color, faces: Vec<[Vec3; 3]>| {
            kind(
                name,
                color,
                faces.len(),
                faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect(),
            )
        };
        let edges = report.non_manifold_edges;
        let kinds = [
            faces("flipped face", [70, 170, 255], report.flipped_faces),
            faces("degenerate face", [255, 225, 60], report.degenerate_faces),
            kind("hole", [255, 60, 50], report.holes, report.boundary_edges),
            kind("non-manifold edge", [255, 80, 255], edges.len(), edges),
        ];
        Self { kinds: kinds.into_iter().filter(|kind| kind.count > 0).collect(), is_sound }
    }

    /// Lines wider than a pixel, so that the smallest defect shows. Hidden ones show through, darker.
    pub fn mark(&self, projector: &Projector, marks: &mut Vec<Mark>) {
        for on_top in [true, false] {
            for DefectGroup { color, lines, .. } in &self.kinds {
                let color = color.map(|channel| if on_top { channel / 3 * 2 } else { channel });
                // A few are easily missed, and many would hide the model.
                let width = projector.line_width * if lines.len() < 30 { 2.0 } else { 1.25 };
                marks.extend(lines.iter().map(|&ends| Mark { ends, color, width, on_top }));
            }
        }
    }

    /// Names the colours, a row each from `top` down.
    pub fn legend(&self, grid: &mut Grid, top: usize) {
        for (row, DefectGroup { name, color, count, .. }) in (top..).zip(&self.kinds) {
            let plural = if *count == 1 { "" } else { "s" };
            grid.text(0, row, format_args!(" {count} {name}{plural} "), ink(*color));
        }
        if self.kinds.is_empty() {
            grid.text(0, top, if self.is_sound { " no defects " } else { " no triangles " }, Style::PANEL);
        }
    }
}

/// Keeps a frame quick when a whole mesh is broken.
fn thinned(mut lines: Vec<[Vec3; 2]>, cell: f32) -> Vec<[Vec3; 2]> {
    if lines.len() > MANY_LINES {
        let mut taken = HashSet::new();
        lines.retain(|[from, to]| taken.insert((from.midpoint(*to) / cell).floor().as_ivec3()));
    }
    lines
}
