//! Filling a chart's boundary with triangles, by a constrained Delaunay triangulation.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};
use hashbrown::{HashMap, HashSet};
use spade::handles::{FixedDirectedEdgeHandle, FixedVertexHandle};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, PositionInTriangulation, Triangulation};

use super::chart::{Chart, ChartSide};
use crate::load::step::exchange::Fault;

/// Grid points closer than this to the boundary are left out, as they would make slivers.
const CLEARANCE: f64 = 0.4;

/// Which point in space a vertex of the chart stands for. Those on a seam or a pole share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Identity {
    Boundary(u32),
    Grid([i32; 2]),
}

#[derive(Clone, Copy)]
pub struct ChartVertex {
    at: DVec2,
    pub identity: Identity,
    pub uv: DVec2,
}

impl HasPosition for ChartVertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.at.x, self.at.y)
    }
}

/// The part of a chart that is the face.
pub struct Region {
    pub vertices: Vec<ChartVertex>,
    /// Anticlockwise in the chart.
    pub triangles: Vec<[usize; 3]>,
    /// Their outer edges, with the triangles on the left.
    pub rim: Vec<[usize; 2]>,
    /// For each loop, its length with the face on the left, less its length with the face on the right.
    pub leftness: Vec<f64>,
    /// The edges whose strokes cross others.
    pub crossing_edges: Vec<usize>,
}

struct Triangulator<'a> {
    chart: &'a Chart,
    mesh: ConstrainedDelaunayTriangulation<ChartVertex>,
    /// The edges that the boundary runs along, each with the number of its stroke.
    boundary: Vec<(FixedDirectedEdgeHandle, usize)>,
    crossing_edges: Vec<usize>,
}

impl Region {
    /// `on_left` tells on which side of its boundary the face lies, in case nothing else does. `spend`
    /// accounts for steps of work.
    pub fn of(
        chart: &Chart,
        loops: usize,
        on_left: bool,
        spend: impl Fn(usize) -> Result<(), Fault>,
    ) -> Result<Self, Fault> {
        let mut triangulator = Triangulator {
            chart,
            mesh: Default::default(),
            boundary: Vec::new(),
            crossing_edges: Vec::new(),
        };
        let cells = IVec2::from(chart.cells());
        let crowded = triangulator.grid_points_near_boundary(&spend)?;
        triangulator.add_rectangle(&crowded)?;
        triangulator.add_boundary(&spend)?;

        let inside = triangulator.inside(on_left);
        let corners = triangulator
            .mesh
            .inner_faces()
            .filter(|face| inside[face.index()])
            .flat_map(|face| face.vertices());
        let (low, high) = corners.fold((DVec2::MAX, DVec2::MIN), |(low, high), it| {
            (low.min(it.data().at), high.max(it.data().at))
        });
        let (low, high) = (low.ceil().as_ivec2().max(IVec2::ONE), high.floor().as_ivec2().min(cells - 1));
        let is_inside =
            |point: &IVec2| match triangulator.mesh.locate(Point2::new(point.x.into(), point.y.into())) {
                PositionInTriangulation::OnFace(face) => inside[face.index()],
                PositionInTriangulation::OnEdge(edge) => {
                    let edge = triangulator.mesh.directed_edge(edge);
                    !edge.is_constraint_edge() && inside[edge.face().index()]
                }
                _ => false,
            };
        let grid = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| IVec2::new(x, y)));
        let mut points: Vec<_> = grid.filter(|point| !crowded.contains(point)).filter(is_inside).collect();
        spend(2000 * points.len() + 200 * cells.element_product() as usize)?;
        // Coarse to fine, as row after row would turn many long edges over each time.
        points.sort_by_key(|point| Reverse((point.x | point.y).trailing_zeros()));
        let has_grown = !points.is_empty();
        points.into_iter().try_for_each(|point| triangulator.add_grid_point(point))?;
        let inside = if has_grown { triangulator.inside(on_left) } else { inside };

        let faces = || triangulator.mesh.inner_faces().filter(|face| inside[face.index()]);
        let rim =
            faces().flat_map(|face| face.adjacent_edges()).filter(|edge| !inside[edge.rev().face().index()]);
        Ok(Self {
            vertices: triangulator.mesh.vertices().map(|vertex| *vertex.data()).collect(),
            triangles: faces().map(|face| face.vertices().map(|vertex| vertex.index())).collect(),
            rim: rim.map(|edge| edge.vertices().map(|vertex| vertex.index())).collect(),
            leftness: triangulator.leftness(&inside, loops),
            crossing_edges: triangulator.crossing_edges,
        })
    }
}

impl Triangulator<'_> {
    fn insert(&mut self, vertex: ChartVertex) -> Result<FixedVertexHandle, Fault> {
        self.mesh.insert(vertex).map_err(|_| "its surface has no extent".into())
    }

    /// A grid point on the high side of a seam is the one on the low side.
    fn wrapped(&self, point: IVec2) -> IVec2 {
        let wrap = |axis: usize| match self.chart.sides[axis][0] {
            ChartSide::Seam => point[axis] % self.chart.cells()[axis],
            _ => point[axis],
        };
        IVec2::new(wrap(0), wrap(1))
    }

    fn grid_points_near_boundary(
        &self,
        spend: impl Fn(usize) -> Result<(), Fault>,
    ) -> Result<HashSet<IVec2>, Fault> {
        let mut crowded = HashSet::new();
        for stroke in &self.chart.strokes {
            let [from, to] = stroke.ends.map(|end| end.at);
            let steps = (from.distance(to) * 4.0) as usize + 1;
            spend(2000 + 50 * steps)?;
            let points = (0..=steps).map(|step| from.lerp(to, step as f64 / steps as f64));
            crowded.extend(
                points
                    .filter(|it| it.distance(it.round()) < CLEARANCE)
                    .map(|it| self.wrapped(it.round().as_ivec2())),
            );
        }
        Ok(crowded)
    }

    fn add_grid_point(&mut self, point: IVec2) -> Result<(), Fault> {
        let (Chart { sides, lines, .. }, cells) = (self.chart, self.chart.cells());
        let mut identity = Identity::Grid(self.wrapped(point).into());
        for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if let ChartSide::Pole(on_boundary) = sides[axis][end]
                && point[axis] == [0, cells[axis]][end]
            {
                identity =
                    on_boundary.map_or(Identity::Grid([-2 - axis as i32, end as i32]), Identity::Boundary);
            }
        }
        let uv =
            DVec2::from_array([0, 1].map(|axis| lines[axis][point[axis].clamp(0, cells[axis]) as usize]));
        self.insert(ChartVertex { at: point.as_dvec2(), identity, uv }).map(drop)
    }

    /// The corners, and the grid points along seams and poles. Other sides stand clear of the face.
    fn add_rectangle(&mut self, crowded: &HashSet<IVec2>) -> Result<(), Fault> {
        let (sides, cells) = (self.chart.sides, self.chart.cells());
        let limit = |axis: usize, end: usize| {
            let margin = i32::from(sides[axis][end] == ChartSide::Outside);
            [-margin, cells[axis] + margin][end]
        };
        for (u, v) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            self.add_grid_point(IVec2::new(limit(0, u), limit(1, v)))?;
        }
        for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)]
            .into_iter()
            .filter(|&(axis, end)| sides[axis][end] != ChartSide::Outside)
        {
            for along in 1..cells[1 - axis] {
                let point = if axis == 0 {
                    IVec2::new(limit(0, end), along)
                } else {
                    IVec2::new(along, limit(1, end))
                };
                if !crowded.contains(&self.wrapped(point)) {
                    self.add_grid_point(point)?;
                }
            }
        }
        Ok(())
    }

    fn add_boundary(&mut self, spend: impl Fn(usize) -> Result<(), Fault>) -> Result<(), Fault> {
        let strokes = &self.chart.strokes;
        // Coarse to fine again. A stroke mostly ends where the next starts, and that is found at once.
        let mut order: Vec<_> = (0..strokes.len()).collect();
        order.sort_by_key(|number| Reverse(number.trailing_zeros()));
        let mut ends = vec![[FixedVertexHandle::from_index(0); 2]; strokes.len()];
        for (number, end) in
            order.into_iter().map(|number| (number, 0)).chain((0..strokes.len()).map(|number| (number, 1)))
        {
            let own = strokes[number].ends[end];
            ends[number][end] = match strokes.get(number + 1) {
                Some(next) if end == 1 && next.ends[0].at == own.at => ends[number + 1][0],
                _ => self.insert(ChartVertex {
                    at: own.at,
                    identity: Identity::Boundary(own.point),
                    uv: own.uv,
                })?,
            };
        }
        for (number, [from, to]) in ends.into_iter().enumerate().filter(|(_, [from, to])| from != to) {
            let mut edges = self.mesh.try_add_constraint(from, to);
            if edges.is_empty() {
                let crossed = self
                    .mesh
                    .get_conflicting_edges_between_vertices(from, to)
                    .map(|edge| edge.fix().as_undirected());
                let crossed: Vec<_> = crossed.collect();
                spend(10 * self.boundary.len() + 20 * self.mesh.num_vertices())?;
                let bounds = self.boundary.iter().filter(|it| crossed.contains(&it.0.as_undirected()));
                self.crossing_edges.extend(
                    bounds.map(|it| strokes[it.1].segment.edge).chain([strokes[number].segment.edge]),
                );
                edges = self.detour(from, to);
                for &edge in &edges {
                    let [from, to] = self.mesh.directed_edge(edge).vertices().map(|vertex| vertex.fix());
                    self.mesh.try_add_constraint(from, to);
                }
            }
            self.boundary.extend(edges.into_iter().map(|edge| (edge, number)));
        }
        Ok(())
    }

    /// A way along existing edges, for a stroke that would cross another.
    fn detour(&self, from: FixedVertexHandle, to: FixedVertexHandle) -> Vec<FixedDirectedEdgeHandle> {
        let goal = self.mesh.vertex(to).data().at;
        let (mut arrivals, mut frontier) = (HashMap::new(), BinaryHeap::from([(Reverse(0), from)]));
        while let Some((_, vertex)) = frontier.pop().filter(|_| !arrivals.contains_key(&to)) {
            for edge in self.mesh.vertex(vertex).out_edges().filter(|edge| edge.to().fix() != from) {
                if arrivals.try_insert(edge.to().fix(), edge).is_ok() {
                    frontier.push((Reverse(edge.to().data().at.distance(goal).to_bits()), edge.to().fix()));
                }
            }
        }
        std::iter::successors(arrivals.get(&to), |edge| arrivals.get(&edge.from().fix()))
            .map(|edge| edge.fix())
            .collect()
    }

    /// For each face of the triangulation, whether it is part of the region. Crossing the boundary
    /// leads from inside to outside or back.
    fn inside(&self, on_left: bool) -> Vec<bool> {
        let mut is_boundary = vec![false; self.mesh.num_undirected_edges()];
        self.boundary.iter().for_each(|(edge, _)| is_boundary[edge.as_undirected().index()] ^= true);
        let mut colors = vec![None; self.mesh.num_all_faces()];
        let mut stack: Vec<_> = self.mesh.inner_faces().take(1).map(|face| (face, true)).collect();
        while let Some((face, color)) = stack.pop() {
            if colors[face.index()].is_none() {
                colors[face.index()] = Some(color);
                let edges = face.adjacent_edges().into_iter();
                stack.extend(edges.filter_map(|it| {
                    Some((it.rev().face().as_inner()?, color != is_boundary[it.as_undirected().index()]))
                }));
            }
        }
        let with_color = |color: bool| colors.iter().map(|&own| own == Some(color)).collect::<Vec<_>>();

        let cells = IVec2::from(self.chart.cells()).as_dvec2();
        let is_clear = |at: DVec2| at.cmplt(DVec2::ZERO).any() || at.cmpgt(cells).any();
        // The corners were the first vertices.
        let clear_corner = self.mesh.vertices().take(4).find(|corner| is_clear(corner.data().at));
        let outside =
            clear_corner.and_then(|corner| corner.out_edges().find_map(|edge| colors[edge.face().index()]));
        let inside = self.chart.inside.and_then(|at| match self.mesh.locate(Point2::new(at.x, at.y)) {
            PositionInTriangulation::OnFace(face) => colors[face.index()],
            PositionInTriangulation::OnEdge(edge) => colors[self.mesh.directed_edge(edge).face().index()],
            _ => None,
        });
        let leftness: f64 = self.leftness(&with_color(true), 1).iter().sum();
        with_color(match outside.map(|outside| !outside).or(inside) {
            _ if self.chart.strokes.is_empty() => true,
            Some(color) => color,
            // The boundary encloses nothing, so all has one colour.
            None if leftness == 0.0 => false,
            None => (leftness > 0.0) == on_left,
        })
    }

    /// See [`Region::leftness`]. Loops beyond the given number count with the last.
    fn leftness(&self, inside: &[bool], loops: usize) -> Vec<f64> {
        let mut leftness = vec![0.0; loops];
        for &(edge, stroke) in &self.boundary {
            let edge = self.mesh.directed_edge(edge);
            let [left, right] = [edge, edge.rev()].map(|side| f64::from(inside[side.face().index()]));
            leftness[self.chart.strokes[stroke].segment.bound.min(loops - 1)] +=
                (left - right) * edge.length_2().sqrt();
        }
        leftness
    }
}
