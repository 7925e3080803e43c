//! How thick the walls are.
//!
//! A ray goes straight into the material from a point of the surface. It has crossed a *wall* if it
//! comes out through a face that looks the opposite way. Beside a sharp edge or a chamfer it comes out
//! at a slant, and counts for nothing.

use glam::{DVec3, Vec3};

use super::solid::Solid;
use crate::analysis::geometry::refine::Refinement;
use crate::analysis::geometry::sampling::{ASKEW, Distribution, point_in, stratified};
use crate::analysis::geometry::triangle::{self, Triangle};
use crate::analysis::ramp::color_at;
use crate::parallel;
use crate::scene::adjacency::Side;
use crate::scene::{Bounds, Material, Mesh, Scene};

/// The two sides of a wall are parallel to within this, in radians: 15 degrees.
const TAPER: f64 = 0.262;
/// The points that are spread by area, beside one on each triangle.
const SAMPLES: usize = if cfg!(fuzzing) { 64 } else { 1 << 15 };
/// The thinnest triangles are measured again near their corners.
const REMEASURED: usize = 500;
/// The most vertices that are added to a solid for its picture.
const MOST_ADDED: usize = if cfg!(fuzzing) { 100 } else { 40_000 };

/// A line through a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Its length.
    pub thickness: f64,
    /// Where it goes in and comes out.
    pub ends: [DVec3; 2],
}

/// A model, coloured by [`thickness_color`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ThicknessView {
    /// It has an object for each part, and the origin, up axis and frame of the model.
    pub scene: Scene,
    /// The thicknesses at the two ends of the colours.
    pub range: [f64; 2],
    /// The thinnest wall.
    pub thinnest: Option<Wall>,
}

/// The sRGB colour of a wall, given as a share of [`ThicknessView::range`]: from red for the thinnest
/// through yellow, green and blue to grey, which is also the colour of what is no wall.
pub fn thickness_color(share: f32) -> [u8; 3] {
    const STOPS: [(f32, [u8; 3]); 5] = [
        (0.0, [255, 40, 30]),
        (0.25, [255, 220, 30]),
        (0.5, [70, 210, 70]),
        (0.75, [70, 140, 255]),
        (1.0, [190, 190, 190]),
    ];
    color_at(&STOPS, share)
}

/// Where a ray into the material comes out: how far on, and the normal there. `None` if it does not,
/// or starts on a face that is buried in another body.
fn exit(solid: &Solid, point: DVec3, inward: DVec3) -> Option<(f64, DVec3)> {
    let tolerance = solid.tolerance();
    // Off the edges that a designed part lines up exactly.
    let start = point + ASKEW * tolerance * 1e-3;
    if solid.pieces.is_empty() || !solid.closed {
        let mut nearest = None;
        solid.cast(start, inward, tolerance, |triangle, hit| nearest.insert((triangle, hit)).1.distance);
        return nearest
            .filter(|it| it.1.facing > 0.0)
            .map(|(triangle, it)| (it.distance, solid.normal(triangle)));
    }
    // Bodies that touch or overlap are one wall, so the ray goes on until it is in none.
    let mut hits = Vec::new();
    solid.cast(start, inward, f64::NEG_INFINITY, |triangle, hit| {
        hits.push((hit.distance, if hit.facing < 0.0 { 1 } else { -1 }, triangle));
        f64::INFINITY
    });
    hits.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (behind, ahead) = hits.split_at(hits.partition_point(|hit| hit.0 < -tolerance));
    let mut depth: i32 = behind.iter().map(|hit| hit.1).sum();
    if depth != 0 {
        return None;
    }
    let last = ahead.chunk_by(|a, b| b.0 - a.0 <= tolerance).find(|group| {
        depth += group.iter().map(|hit| hit.1).sum::<i32>();
        depth <= 0
    })?;
    Some((last[0].0, solid.normal(last[0].2))).filter(|exit| exit.0 > tolerance)
}

fn wall_at(solid: &Solid, point: DVec3, inward: DVec3) -> Option<Wall> {
    let (thickness, _) =
        exit(solid, point, inward).filter(|(_, normal)| normal.dot(inward) >= TAPER.cos())?;
    Some(Wall { thickness, ends: [point, point + inward * thickness] })
}

fn wall_on(solid: &Solid, corners: Triangle, point: DVec3) -> Option<Wall> {
    wall_at(solid, point, -triangle::normal(corners).try_normalize()?)
}

fn near_corners(corners: Triangle, inset: f64) -> [DVec3; 3] {
    corners.map(|corner| corner.lerp(triangle::centroid(corners), inset))
}

/// The walls at points spread evenly by area, each with its triangle.
fn samples(solid: &Solid) -> Vec<(Wall, usize)> {
    let areas = Distribution::new(
        (0..solid.surface.triangles.len()).map(|it| triangle::area(solid.surface.triangle(it))),
    );
    let sample = |number: usize| {
        let [share, across] = stratified(number, SAMPLES);
        let (triangle, outward) = areas.pick(share);
        let corners = solid.surface.triangle(triangle);
        Some((wall_on(solid, corners, point_in(corners, [outward, across]))?, triangle))
    };
    parallel::flat_map(if areas.total() > 0.0 { SAMPLES } else { 0 }, sample)
}

/// A triangle under this area is a speck, as a Boolean operation leaves along an edge. Rounding decides
/// which way it faces, so no wall is measured from it.
fn speck_area(solid: &Solid) -> f64 {
    let count = solid.surface.triangles.len();
    let area: f64 = (0..count).map(|it| triangle::area(solid.surface.triangle(it))).sum();
    area / (50.0 * count as f64).max(1e7)
}

pub(super) fn thinnest(solids: &[Solid]) -> Option<Wall> {
    let of_solid = |solid: &Solid| {
        let least_area = speck_area(solid);
        let at_centroid = |number: usize| {
            let corners =
                Some(solid.surface.triangle(number)).filter(|&it| triangle::area(it) >= least_area)?;
            Some((wall_on(solid, corners, triangle::centroid(corners))?, number))
        };
        let mut walls = samples(solid);
        walls.extend(parallel::flat_map(solid.surface.triangles.len(), at_centroid));
        walls.sort_by(|a, b| a.0.thickness.total_cmp(&b.0.thickness));
        // A wall that tapers is thinnest at its rim.
        let mut seen = hashbrown::HashSet::new();
        let thin = walls
            .iter()
            .filter(|it| seen.insert(it.1))
            .take(REMEASURED)
            .map(|it| solid.surface.triangle(it.1));
        let at_rims =
            thin.flat_map(|it| near_corners(it, 1e-3).map(|point| wall_on(solid, it, point))).flatten();
        // Of equally thin places, the middle of a face is the better to point at.
        let others: Vec<_> = at_rims.chain(under_dents(solid, least_area)).collect();
        let thinner = |best: Wall, wall: Wall| {
            if wall.thickness < best.thickness - solid.tolerance() / 10.0 { wall } else { best }
        };
        walls.first().map(|it| it.0).into_iter().chain(others).reduce(thinner)
    };
    solids.iter().filter_map(of_solid).min_by(|a, b| a.thickness.total_cmp(&b.thickness))
}

/// The walls under the roots of grooves and the tips of pits, where no face is parallel to the far side.
fn under_dents(solid: &Solid, least_area: f64) -> Vec<Wall> {
    let surface = &solid.surface;
    // A point, the middle of the directions that lead straight in from it, how far they spread, and its edge.
    let mut dents = Vec::new();
    let mut pits = vec![Some((DVec3::ZERO, 0.0)); surface.positions.len()];
    surface.adjacency().for_each(|edge, sides| {
        let [from, to] = surface.at(edge);
        let is_speck = |side: &Side| triangle::area(surface.triangle(side.triangle() as usize)) < least_area;
        let bend =
            <&[_; 2]>::try_from(sides).ok().filter(|sides| !sides.iter().any(is_speck)).and_then(|sides| {
                let [first, second] = sides.map(|side| solid.normal(side.triangle() as usize));
                let beyond = surface.triangle(sides[1].triangle() as usize)[sides[1].corners()[2] as usize];
                ((beyond - from).dot(first) > -solid.tolerance()).then_some([first, second])
            });
        for end in edge {
            let pit = &mut pits[end as usize];
            *pit = pit.zip(bend).map(|((sum, count), [first, second])| (sum + first + second, count + 2.0));
        }
        if let Some([first, second]) = bend.filter(|[first, second]| first.dot(*second) < (2.0 * TAPER).cos())
            && let Some(outward) = (first + second).try_normalize()
        {
            dents.push((
                from.midpoint(to),
                -outward,
                first.angle_between(second) / 2.0,
                (to - from).normalize(),
            ));
        }
    });
    for (pit, &point) in pits.into_iter().zip(&surface.positions) {
        // The more that normals of length 1 spread, the shorter their mean is.
        let mean = pit.map_or(DVec3::ZERO, |(sum, count): (DVec3, f64)| sum / count);
        if (0.01..TAPER.cos()).contains(&mean.length()) {
            dents.push((point, -mean.normalize(), mean.length().acos(), DVec3::ZERO));
        }
    }
    let wall = |&(point, inward, spread, along): &(DVec3, DVec3, f64, DVec3)| {
        let (_, far_side) = exit(solid, point, inward)?;
        let is_opposite =
            far_side.dot(inward) >= spread.cos() - 1e-6 && far_side.dot(along).abs() <= TAPER.sin();
        wall_at(solid, point, if is_opposite { far_side } else { inward })
    };
    parallel::flat_map(dents.len(), |dent| wall(&dents[dent]))
}

pub(super) fn view(solids: &[Solid], mut scene: Scene) -> ThicknessView {
    let thinnest = thinnest(solids);
    let mut all: Vec<_> = solids.iter().flat_map(samples).map(|it| it.0.thickness).collect();
    all.sort_by(f64::total_cmp);
    let low = thinnest.map_or(0.0, |wall| wall.thickness);
    let high = (1.5 * all.get(all.len() / 2).copied().unwrap_or(0.0)).max(2.0 * low).max(f64::MIN_POSITIVE);
    let size =
        solids.iter().map(|solid| solid.tree.bounds).fold(Bounds::EMPTY, Bounds::union).size().max_element();
    for solid in solids {
        let share = |corners: Triangle, point: DVec3| {
            wall_on(solid, corners, point)
                .map_or(1.0, |wall| ((wall.thickness - low) / (high - low)).min(1.0) as f32)
        };
        scene.add("", painted(solid, size, share), Material::white());
    }
    ThicknessView { scene, range: [low, high], thinnest }
}

/// Thickness jumps from one place to the next, so each triangle has one colour, and is halved where
/// that would not do.
fn painted(solid: &Solid, size: f32, share: impl Fn(Triangle, DVec3) -> f32 + Sync) -> Mesh {
    const ROUNDS: i32 = 9;
    let positions: Vec<_> = solid.surface.positions.iter().map(|position| position.as_vec3()).collect();
    let most_vertices = positions.len() + MOST_ADDED;
    let mut refinement = Refinement::new(
        Mesh { positions, triangles: solid.surface.triangles.clone(), ..Mesh::default() },
        size / 2_f32.powi(ROUNDS),
    );
    for round in 1..=ROUNDS {
        let limit = size / 2_f32.powi(round);
        let Refinement { mesh, coarse_triangles, .. } = &mut refinement;
        *coarse_triangles = parallel::flat_map(mesh.triangles.len(), |number| {
            let (mut is_coarse, corners) = (coarse_triangles[number], mesh.corners(mesh.triangles[number]));
            let longest =
                triangle::sides(corners).iter().map(|[from, to]| from.distance(*to)).fold(0.0, f32::max);
            // A large triangle may hide a thin place between its corners.
            if is_coarse && longest > limit && longest < size / 32.0 {
                let corners = corners.map(Vec3::as_dvec3);
                let middle = share(corners, triangle::centroid(corners));
                is_coarse = near_corners(corners, 0.05)
                    .iter()
                    .any(|&point| (share(corners, point) - middle).abs() > 0.08);
            }
            [is_coarse]
        });
        if !refinement.halve(limit, most_vertices) {
            break;
        }
    }
    let mesh = refinement.mesh;
    let colors = |&triangle: &[u32; 3]| {
        let corners = mesh.corners(triangle).map(Vec3::as_dvec3);
        let [r, g, b] = thickness_color(share(corners, triangle::centroid(corners)));
        [[r, g, b, 255]; 3]
    };
    Mesh {
        positions: mesh.triangles.iter().flat_map(|&triangle| mesh.corners(triangle)).collect(),
        colors: parallel::map(&mesh.triangles, colors).into_flattened(),
        triangles: (0..mesh.triangles.len() as u32)
            .map(|number| [0, 1, 2].map(|corner| 3 * number + corner))
            .collect(),
        ..Mesh::default()
    }
}
