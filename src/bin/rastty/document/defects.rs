//! Marks on what is wrong with a mesh.

use glam::Vec3;
use hashbrown::HashSet;
use rastty::analysis::{self, Finding, Found};
use rastty::scene::Bounds;
use rastty::{Grid, Mark, Model, Style};

use crate::ui::labels::ink;
use crate::ui::projector::Projector;

/// Past this many lines of one kind, those that fall together on a coarse grid are drawn as one.
const MANY_LINES: usize = 5_000;
/// Cells of that grid along the model's largest side.
const GRID: f32 = 40.0;

/// The colour of what is only told in words.
const PLAIN: [u8; 3] = [220, 220, 220];

/// The defects or notes of one kind.
struct DefectGroup {
    finding: Finding,
    color: [u8; 3],
    lines: Vec<[Vec3; 2]>,
}

/// What [`analysis::check`] found, as lines to draw.
pub struct Defects {
    /// The defects, and then the notes. The earlier are drawn over the later.
    kinds: Vec<DefectGroup>,
}

impl Defects {
    pub fn find(model: &Model) -> Self {
        let report = analysis::check(model.scene());
        let cell = model.bounds().size().max_element() / GRID;
        let faces = |faces: &Found<[Vec3; 3]>| {
            faces.places.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect()
        };
        let boxes = |boxes: &Found<Bounds>| boxes.places.iter().take(MANY_LINES).flat_map(edges_of).collect();
        let star = |&point: &Vec3| Vec3::AXES.map(|axis| [point - axis * cell, point + axis * cell]);
        let kind = |finding: Finding| {
            let (color, lines) = match finding {
                Finding::Holes(_) => ([255, 60, 50], report.boundary_edges.places.clone()),
                Finding::UnbalancedEdges(_) => ([255, 80, 255], report.unbalanced_edges.places.clone()),
                Finding::FlippedFaces(_) => ([70, 170, 255], faces(&report.flipped_faces)),
                Finding::FlatObjects(_) => ([255, 130, 130], boxes(&report.flat_objects)),
                Finding::DegenerateFaces(_) => ([255, 225, 60], faces(&report.degenerate_faces)),
                Finding::NonManifoldEdges(_) => ([170, 130, 255], report.non_manifold_edges.places.clone()),
                Finding::NonManifoldVertices(_) => {
                    ([90, 240, 230], report.non_manifold_vertices.places.iter().flat_map(star).collect())
                }
                Finding::SelfIntersections(_) => ([255, 150, 30], report.self_intersections.places.clone()),
                // Solids can overlap without any triangle passing through another.
                Finding::OverlappingSolids(_) if report.crossings.count == 0 => {
                    ([90, 230, 90], boxes(&report.overlapping_solids))
                }
                Finding::OverlappingSolids(_) => ([90, 230, 90], report.crossings.places.clone()),
                Finding::NestedSolids(_) => ([190, 240, 150], boxes(&report.nested_solids)),
                _ => (PLAIN, Vec::new()),
            };
            DefectGroup { finding, color, lines: thinned(lines, cell) }
        };
        Self { kinds: report.findings().into_iter().map(kind).collect() }
    }

    /// Adds what is wrong with the file, beside its shape.
    pub fn with_file(mut self, findings: Vec<Finding>) -> Self {
        self.kinds.extend(findings.into_iter().map(|finding| DefectGroup {
            finding,
            color: PLAIN,
            lines: Vec::new(),
        }));
        self
    }

    /// Lines wider than a pixel, so that the smallest defect shows. Hidden ones show through, darker.
    pub fn mark(&self, projector: &Projector, marks: &mut Vec<Mark>) {
        for on_top in [true, false] {
            for DefectGroup { color, lines, .. } in self.kinds.iter().rev() {
                let color = color.map(|channel| if on_top { channel / 3 * 2 } else { channel });
                // A few are easily missed, and many would hide the model.
                let width = projector.line_width * if lines.len() < 30 { 2.0 } else { 1.25 };
                marks.extend(lines.iter().map(|&ends| Mark { ends, color, width, on_top }));
            }
        }
    }

    /// Names the colours, a row each from `top` down.
    pub fn legend(&self, grid: &mut Grid, top: usize) {
        let is_sound = !self.kinds.iter().any(|kind| kind.finding.is_defect());
        if is_sound {
            grid.text(0, top, " no defects ", Style::PANEL);
        }
        for (row, DefectGroup { finding, color, .. }) in (top + usize::from(is_sound)..).zip(&self.kinds) {
            let note = if finding.is_defect() { "" } else { "note: " };
            grid.text(0, row, format_args!(" {note}{finding} "), ink(*color));
        }
    }
}

fn edges_of(bounds: &Bounds) -> impl Iterator<Item = [Vec3; 2]> + use<> {
    let corners = bounds.corners();
    let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis]));
    pairs.filter(|[from, to]| from != to).map(move |ends| ends.map(|end| corners[end]))
}

/// Keeps a frame quick when a whole mesh is broken.
fn thinned(mut lines: Vec<[Vec3; 2]>, cell: f32) -> Vec<[Vec3; 2]> {
    if lines.len() > MANY_LINES {
        let mut taken = HashSet::new();
        lines.retain(|[from, to]| taken.insert((from.midpoint(*to) / cell).floor().as_ivec3()));
    }
    lines
}
