//! What a check finds.

use std::fmt;

use glam::Vec3;

use crate::scene::Bounds;

/// What [`check`](crate::analysis::check) found. Places are in the scene's coordinates.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// There are triangles, and no edge is open or unbalanced.
    pub closed: bool,
    /// It is closed, and no edge belongs to more than two triangles.
    pub watertight: bool,
    /// Edges of one triangle alone: the rims of holes.
    pub boundary_edges: Found<[Vec3; 2]>,
    /// The loops that the boundary edges form.
    pub holes: usize,
    /// Edges of three or more triangles.
    pub non_manifold_edges: Found<[Vec3; 2]>,
    /// Those of them whose triangles do not pair up into walls of solids.
    pub unbalanced_edges: Found<[Vec3; 2]>,
    /// Vertices at which surfaces meet that share no edge there.
    pub non_manifold_vertices: Found<Vec3>,
    /// Triangles that face into a solid, or against most of an open surface.
    pub flipped_faces: Found<[Vec3; 3]>,
    /// Triangles with no area.
    pub degenerate_faces: Found<[Vec3; 3]>,
    /// Objects that are closed and enclose nothing.
    pub flat_objects: Found<Bounds>,
    /// The segments in which two triangles of one component pass through each other.
    pub self_intersections: Found<[Vec3; 2]>,
    /// The same for triangles of different components.
    pub crossings: Found<[Vec3; 2]>,
    /// Solids that share space with another.
    pub overlapping_solids: Found<Bounds>,
    /// Solids inside another, that are not wound as cavities.
    pub nested_solids: Found<Bounds>,
    /// The search for intersections was given up, as there are too many close pairs of triangles.
    pub search_unfinished: bool,
    /// Surfaces that hang together by their edges. Bodies that touch count apart.
    pub components: usize,
    /// Of all triangles.
    pub area: f64,
    /// Of the union of all solids, as if no face were flipped. `None` unless it is closed, but
    /// for any [`Loaded::sheets`](crate::load::Loaded::sheets).
    pub volume: Option<f64>,
    /// Solids overlap, so the volume is partly sampled. It is then good to about 0.1%.
    pub volume_is_estimate: bool,
    /// Each object that has triangles.
    pub objects: Vec<ObjectReport>,
    /// What the file showed while it was read; see [`check_file`](crate::analysis::check_file).
    pub file_findings: Vec<Finding>,
}

/// One object by itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ObjectReport {
    /// Index into [`Scene::objects`](crate::scene::Scene::objects).
    pub object: usize,
    /// It has no defect. Objects that close each other's holes are judged as one.
    pub sound: bool,
    /// It has no open or unbalanced edge.
    pub closed: bool,
    /// Of its triangles.
    pub area: f64,
    /// `None` unless it is closed without the help of other objects.
    pub volume: Option<f64>,
}

/// How many there are of something, and where the first million are.
#[derive(Clone, Debug)]
pub struct Found<T> {
    /// All of them, in every instance.
    pub count: usize,
    /// Where they are.
    pub places: Vec<T>,
}

impl<T> Default for Found<T> {
    fn default() -> Self {
        Self { count: 0, places: Vec::new() }
    }
}

impl<T> Found<T> {
    const MOST_PLACES: usize = 1_000_000;

    pub(super) fn add(&mut self, count: usize, places: impl IntoIterator<Item = T>) {
        self.count += count;
        let room = Self::MOST_PLACES - self.places.len();
        self.places.extend(places.into_iter().take(room.min(count)));
    }

    pub(super) fn push(&mut self, place: T) {
        self.add(1, [place]);
    }
}

/// A defect, which keeps a model from being printed as it was meant, or a note, which slicers cope
/// with. It displays as a few words, such as "2 holes".
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finding {
    /// There is nothing to judge.
    NoTriangles,
    /// See [`Report::holes`].
    Holes(usize),
    /// See [`Report::unbalanced_edges`].
    UnbalancedEdges(usize),
    /// See [`Report::flipped_faces`].
    FlippedFaces(usize),
    /// See [`Report::flat_objects`].
    FlatObjects(usize),
    /// The file was cut short or only partly understood, for this reason.
    Incomplete(String),
    /// See [`Report::degenerate_faces`].
    DegenerateFaces(usize),
    /// Those of [`Report::non_manifold_edges`] that are balanced.
    NonManifoldEdges(usize),
    /// See [`Report::non_manifold_vertices`].
    NonManifoldVertices(usize),
    /// See [`Report::self_intersections`].
    SelfIntersections(usize),
    /// See [`Report::overlapping_solids`].
    OverlappingSolids(usize),
    /// See [`Report::nested_solids`].
    NestedSolids(usize),
    /// See [`Report::search_unfinished`].
    SearchUnfinished,
    /// A 3MF file repeats vertices where it should share them.
    Unwelded,
    /// A texture could not be found or read.
    MissingTexture(String),
}

impl Finding {
    /// Whether it is more than a note.
    pub fn is_defect(&self) -> bool {
        use Finding::*;
        matches!(
            self,
            NoTriangles | Holes(_) | UnbalancedEdges(_) | FlippedFaces(_) | FlatObjects(_) | Incomplete(_)
        )
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (count, one, several) = match self {
            Self::NoTriangles => return out.write_str("no triangles"),
            Self::Incomplete(reason) => return write!(out, "not read in full ({reason})"),
            Self::SearchUnfinished => return out.write_str("too tangled to find every intersection"),
            Self::Unwelded => return out.write_str("unwelded vertices, which slicers do not join in a 3MF"),
            Self::MissingTexture(name) => return write!(out, "missing texture ({name})"),
            Self::Holes(count) => (count, "hole", "holes"),
            Self::UnbalancedEdges(count) => (count, "unbalanced edge", "unbalanced edges"),
            Self::FlippedFaces(count) => (count, "flipped face", "flipped faces"),
            Self::FlatObjects(count) => {
                (count, "object that encloses nothing", "objects that enclose nothing")
            }
            Self::DegenerateFaces(count) => (count, "degenerate face", "degenerate faces"),
            Self::NonManifoldEdges(count) => (count, "non-manifold edge", "non-manifold edges"),
            Self::NonManifoldVertices(count) => (count, "non-manifold vertex", "non-manifold vertices"),
            Self::SelfIntersections(count) => (count, "self-intersection", "self-intersections"),
            Self::OverlappingSolids(count) => (count, "overlapping solid", "overlapping solids"),
            Self::NestedSolids(count) => (count, "solid inside a solid", "solids inside solids"),
        };
        write!(out, "{count} {}", if *count == 1 { one } else { several })
    }
}

impl Report {
    /// The defects, and then the notes.
    pub fn findings(&self) -> Vec<Finding> {
        let counted = |count: usize, finding: fn(usize) -> Finding| (count > 0).then(|| finding(count));
        let of_shape = [
            self.objects.is_empty().then_some(Finding::NoTriangles),
            counted(self.holes, Finding::Holes),
            counted(self.unbalanced_edges.count, Finding::UnbalancedEdges),
            counted(self.flipped_faces.count, Finding::FlippedFaces),
            counted(self.flat_objects.count, Finding::FlatObjects),
            counted(self.degenerate_faces.count, Finding::DegenerateFaces),
            counted(self.non_manifold_edges.count - self.unbalanced_edges.count, Finding::NonManifoldEdges),
            counted(self.non_manifold_vertices.count, Finding::NonManifoldVertices),
            counted(self.self_intersections.count, Finding::SelfIntersections),
            counted(self.overlapping_solids.count, Finding::OverlappingSolids),
            counted(self.nested_solids.count, Finding::NestedSolids),
            self.search_unfinished.then_some(Finding::SearchUnfinished),
        ];
        let mut all: Vec<_> =
            of_shape.into_iter().flatten().chain(self.file_findings.iter().cloned()).collect();
        all.sort_by_key(|finding| !finding.is_defect());
        all
    }

    /// It has no defect, though it may have notes.
    pub fn is_sound(&self) -> bool {
        !self.findings().iter().any(Finding::is_defect)
    }
}
