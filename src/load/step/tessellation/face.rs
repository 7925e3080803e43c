//! One face as triangles whose rim is exactly the chains of its edges.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use hashbrown::{HashMap, HashSet};

use super::chart::{BoundarySegment, Chart};
use super::division::MeshTolerance;
use super::region::{Identity, Region};
use crate::load::step::brep::{BrepFace, EdgeUse};
use crate::load::step::exchange::Fault;
use crate::load::step::geometry::surface::FaceSurface;
use crate::load::step::patch::FacePatch;
use crate::load::step::units::Units;

/// The points along a body's edges.
pub struct EdgeChains {
    pub points: Vec<DVec3>,
    /// For each edge, its points from start to end.
    pub chains: Vec<Result<Vec<u32>, Fault>>,
}

/// What is learnt of a face's edges while it is tessellated.
#[derive(Default)]
pub struct EdgeNotes {
    /// Those around its triangles, in the way that the triangles run along them.
    pub rim: Vec<EdgeUse>,
    /// Those that cross each other when they are drawn with so few points.
    pub crossing: Vec<usize>,
}

pub fn tessellate(
    face: &BrepFace,
    edge_chains: &EdgeChains,
    units: Units,
    tolerance: MeshTolerance,
    notes: &mut EdgeNotes,
) -> Result<FacePatch, Fault> {
    let spend = |steps: usize| face.entity.all().spend(steps);
    let FaceBoundary { segments, outline, rim, on_seam } = FaceBoundary::of(face, edge_chains)?;
    let surface = match face.surface {
        Some(entity) => FaceSurface::read(entity, units, &outline, tolerance.merge_distance())?,
        None => FaceSurface::through(&outline, tolerance.merge_distance()),
    };
    if segments.is_empty() && !surface.parameters.iter().all(|it| it.is_closed()) && !face.loops.is_empty() {
        return Ok(FacePatch::default());
    }
    let chart = Chart::new(&surface, &segments, &edge_chains.points, on_seam, tolerance, spend)?;
    let on_left = face.same_sense != surface.is_reversed;
    let region = Region::of(&chart, face.loops.len(), on_left, spend)?;
    notes.crossing.extend(&region.crossing_edges);

    // The face's sense decides which side is its front, and a loop that runs against that is turned.
    let leftness: f64 = region.leftness.iter().sum();
    let runs_backwards = |bound: usize| match region.leftness[bound] {
        0.0 => leftness != 0.0 && (leftness > 0.0) != on_left,
        own => (own > 0.0) != on_left,
    };
    let mut builder = PatchBuilder {
        surface: &surface,
        points: &edge_chains.points,
        region: &region,
        faces_normal: on_left,
        patch: FacePatch::default(),
        numbers: vec![None; region.vertices.len()],
        by_identity: HashMap::new(),
    };
    builder.add_triangles();
    let turned = |segment: &BoundarySegment| {
        let is_backwards = runs_backwards(segment.bound);
        [is_backwards, !is_backwards].map(|end| Identity::Boundary(segment.points[usize::from(end)]))
    };
    let area = area_of(&builder.patch, 0);
    let filled_from = builder.patch.triangles.len();
    builder.close_gaps(segments.iter().map(turned));
    builder.patch.edges = segments.iter().map(|it| turned(it).map(|end| builder.vertex_with(end))).collect();
    spend(surface.take_steps())?;

    // Mending is for what tolerances leave. More than that means the face has come out wrong.
    let patch = FacePatch { color: face.color, ..builder.patch };
    let length: f64 = patch
        .edges
        .iter()
        .map(|&[a, b]| patch.positions[a as usize].distance(patch.positions[b as usize]))
        .sum();
    if !patch.positions.iter().all(|position| position.is_finite()) {
        Err("its surface has no extent".into())
    } else if area_of(&patch, filled_from) > 0.1 * area + length * tolerance.deflection {
        Err("its boundary crosses itself".into())
    } else {
        notes.rim = rim
            .into_iter()
            .map(|(it, bound)| EdgeUse { forward: it.forward != runs_backwards(bound), ..it })
            .collect();
        Ok(patch)
    }
}

/// A face's loops as points. An edge that they run along both ways is a seam, and no part of it.
#[derive(Default)]
struct FaceBoundary {
    segments: Vec<BoundarySegment>,
    /// Its edges, each with its loop.
    rim: Vec<(EdgeUse, usize)>,
    /// The points along all edges, seams too.
    outline: Vec<DVec3>,
    /// The middle of a seam.
    on_seam: Option<DVec3>,
}

impl FaceBoundary {
    fn of(face: &BrepFace, edge_chains: &EdgeChains) -> Result<Self, Fault> {
        let uses: HashSet<_> = face.loops.iter().flatten().map(|it| (it.edge, it.forward)).collect();
        let Self { mut segments, mut rim, mut outline, mut on_seam } = Self::default();
        for (bound, edges) in face.loops.iter().enumerate() {
            // How many more edges end at each vertex than start there.
            let mut surplus = BTreeMap::<u32, i32>::new();
            let mut ends = Vec::new();
            for &EdgeUse { edge, forward } in edges {
                let mut chain = edge_chains.chains[edge].clone()?;
                face.entity.all().spend(100 * chain.len())?;
                if !forward {
                    chain.reverse();
                }
                outline.extend(chain.iter().map(|&point| edge_chains.points[point as usize]));
                ends.push((edge, chain[0], chain[chain.len() - 1]));
                *surplus.entry(chain[0]).or_default() -= 1;
                *surplus.entry(chain[chain.len() - 1]).or_default() += 1;
                if !uses.contains(&(edge, !forward)) {
                    segments.extend(chain.windows(2).map(|pair| BoundarySegment {
                        points: [pair[0], pair[1]],
                        edge,
                        bound,
                    }));
                    rim.push((EdgeUse { edge, forward }, bound));
                } else if chain.len() > 3 {
                    on_seam = Some(edge_chains.points[chain[chain.len() / 2] as usize]);
                }
            }
            // Edges that do not quite meet are joined in their order.
            if surplus.values().any(|&count| count != 0) {
                let joints = ends.iter().zip(ends.iter().cycle().skip(1));
                segments.extend(joints.map(|(&(edge, _, end), &(_, start, _))| BoundarySegment {
                    points: [end, start],
                    edge,
                    bound,
                }));
            }
        }
        segments.retain(|segment| segment.points[0] != segment.points[1]);
        Ok(Self { segments, rim, outline, on_seam })
    }
}

/// Of the triangles from `first` on.
fn area_of(patch: &FacePatch, first: usize) -> f64 {
    let corners = patch.triangles[first..].iter().map(|it| it.map(|vertex| patch.positions[vertex as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

struct PatchBuilder<'a> {
    surface: &'a FaceSurface,
    points: &'a [DVec3],
    region: &'a Region,
    /// The face's front is the side that sees the chart's triangles anticlockwise.
    faces_normal: bool,
    patch: FacePatch,
    /// For each vertex of the region, the patch's once it has one.
    numbers: Vec<Option<u32>>,
    /// The first vertex of the patch for each point on the region's rim.
    by_identity: HashMap<Identity, u32>,
}

impl PatchBuilder<'_> {
    fn vertex(&mut self, in_region: usize) -> u32 {
        if let Some(number) = self.numbers[in_region] {
            return number;
        }
        let own = self.region.vertices[in_region];
        let [on_surface, .., normal] = self.surface.at(own.uv);
        let number = self.patch.positions.len() as u32;
        let first = *self.by_identity.entry(own.identity).or_insert(number);
        // Copies on a seam or a pole must be at exactly one position, and keep their own normals.
        self.patch.positions.push(match own.identity {
            Identity::Boundary(point) => self.points[point as usize],
            Identity::Grid(_) => self.patch.positions.get(first as usize).copied().unwrap_or(on_surface),
        });
        self.patch
            .normals
            .push(if self.faces_normal { normal } else { -normal }.as_vec3().normalize_or(Vec3::Z));
        *self.numbers[in_region].insert(number)
    }

    /// Adds one for a point of the boundary that no triangle has used.
    fn vertex_with(&mut self, identity: Identity) -> u32 {
        *self.by_identity.entry(identity).or_insert_with(|| {
            let Identity::Boundary(point) = identity else { return 0 };
            self.patch.positions.push(self.points[point as usize]);
            self.patch.normals.push(self.patch.normals.last().copied().unwrap_or(Vec3::Z));
            self.patch.positions.len() as u32 - 1
        })
    }

    fn add_triangles(&mut self) {
        for &[a, b, c] in &self.region.triangles {
            let corners = if self.faces_normal { [a, b, c] } else { [a, c, b] };
            let [a, b, c] = corners.map(|corner| self.region.vertices[corner].identity);
            if a != b && b != c && c != a {
                let triangle = corners.map(|corner| self.vertex(corner));
                self.patch.triangles.push(triangle);
            }
        }
    }

    /// Where the rim of the triangles strays from the `wanted` boundary, the two enclose small loops.
    /// Filling those keeps the body closed.
    fn close_gaps(&mut self, wanted: impl Iterator<Item = [Identity; 2]>) {
        let region = self.region;
        let rim = region.rim.iter().map(|ends| ends.map(|end| region.vertices[end].identity));
        let backwards = rim.map(|[from, to]| if self.faces_normal { [to, from] } else { [from, to] });
        let mut signed: Vec<_> = wanted
            .chain(backwards)
            .filter(|[a, b]| a != b)
            .map(|[a, b]| ([a.min(b), a.max(b)], if a < b { 1 } else { -1 }))
            .collect();
        signed.sort_unstable();
        let mut onward = BTreeMap::<Identity, Vec<Identity>>::new();
        for same in signed.chunk_by(|a, b| a.0 == b.0) {
            let ([low, high], count) = (same[0].0, same.iter().map(|it| it.1).sum::<i32>());
            for _ in 0..count.abs() {
                let [from, to] = if count > 0 { [low, high] } else { [high, low] };
                onward.entry(from).or_default().push(to);
            }
        }

        // Walks on until it meets its own path, and cuts that loop off.
        let starts: Vec<_> = onward.keys().copied().collect();
        for start in starts {
            let mut path = vec![start];
            let mut places: HashMap<_, _> = [(start, 0)].into();
            while let Some(next) = path.last().and_then(|last| onward.get_mut(last)?.pop()) {
                let place = *places.entry(next).or_insert(path.len());
                path.push(next);
                if place + 1 < path.len() {
                    let gap: Vec<_> = path.drain(place + 1..).collect();
                    gap[..gap.len() - 1].iter().for_each(|identity| _ = places.remove(identity));
                    self.fill(gap);
                }
            }
        }
    }

    /// Cuts off the corner with the shortest cut, again and again, which suits a narrow loop.
    fn fill(&mut self, gap: Vec<Identity>) {
        /// A longer loop is not searched all over.
        const MOST_COMPARED: usize = 200;
        if gap.iter().any(|it| matches!(it, Identity::Grid(_)) && !self.by_identity.contains_key(it)) {
            return;
        }
        let mut corners: Vec<_> = gap.into_iter().map(|identity| self.vertex_with(identity)).collect();
        while corners.len() >= 3 {
            let count = corners.len();
            let ear = |tip: usize| [tip + count - 1, tip, tip + 1].map(|place| corners[place % count]);
            let cut = |tip: &usize| {
                let [before, _, after] = ear(*tip).map(|vertex| self.patch.positions[vertex as usize]);
                before.distance_squared(after)
            };
            let tip = (count.saturating_sub(MOST_COMPARED)..count)
                .min_by(|a, b| cut(a).total_cmp(&cut(b)))
                .unwrap_or(0);
            self.patch.triangles.push(ear(tip));
            corners.remove(tip);
        }
    }
}
