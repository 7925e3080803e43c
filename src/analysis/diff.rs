//! What changed between two versions of a model.

use glam::{DVec3, Vec3};

use super::bvh::Bvh;
use super::check::check_surface;
use super::refine;
use super::surface::{Surface, triangle_area};
use crate::scene::normals::compute_normals;
use crate::scene::{Bounds, Material, Mesh, Scene, vertices};

/// Two versions of a model, compared where their files put them.
#[derive(Clone, Debug)]
pub struct Diff {
    /// The earlier version.
    pub old: Version,
    /// The later version.
    pub new: Version,
    /// The furthest that a point of either lies from the other: the top of [`distance_color`].
    pub greatest_distance: f64,
}

/// One side of a [`Diff`].
#[derive(Clone, Debug)]
pub struct Version {
    /// Its shape, coloured by the distance to the other. Both have the same frame, origin and up axis.
    pub scene: Scene,
    /// The sides of its box.
    pub size: DVec3,
    /// Of all its triangles.
    pub area: f64,
    /// `None` unless it is watertight.
    pub volume: Option<f64>,
    /// The furthest that a point of it lies from the other.
    pub greatest_distance: f64,
}

/// The sRGB colour of a distance, given as a share of the greatest: grey for none, then through
/// blue, green and yellow to red.
pub fn distance_color(share: f32) -> [u8; 3] {
    // Grey gives way quickly, so that a small change shows beside a large one.
    const STOPS: [(f32, Vec3); 6] = [
        (0.0, Vec3::new(190.0, 190.0, 190.0)),
        (0.04, Vec3::new(70.0, 120.0, 255.0)),
        (0.3, Vec3::new(20.0, 200.0, 220.0)),
        (0.5, Vec3::new(70.0, 210.0, 70.0)),
        (0.75, Vec3::new(255.0, 220.0, 30.0)),
        (1.0, Vec3::new(255.0, 40.0, 30.0)),
    ];
    let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
    let next = STOPS.partition_point(|stop| stop.0 < share).max(1);
    let ((low, from), (high, to)) = (STOPS[next - 1], STOPS[next]);
    from.lerp(to, (share - low) / (high - low)).to_array().map(|channel| channel.round() as u8)
}

/// Measures how far each version's surface, lines and points lie from the other's.
pub fn diff(old: &Scene, new: &Scene) -> Diff {
    let (origin, up) = (new.origin, new.up);
    let (mut old, mut new) = rayon::join(|| Side::of(old, origin), || Side::of(new, origin));
    let frame = old.frame.union(new.frame);
    let size = frame.size().max_element();
    // What rounding to `f32` can do to a surface that has not moved, or text with seven digits.
    let noise =
        if frame.is_empty() { 0.0 } else { 1e-6 * frame.min.abs().max(frame.max.abs()).max_element() };

    let (old_tree, new_tree) = rayon::join(|| tree(&old.mesh), || tree(&new.mesh));
    let measure = |mesh: &mut Mesh, other: Option<Bvh>| match other {
        Some(other) => refine::distances(mesh, &other, size, noise),
        None => vec![size; mesh.positions.len()],
    };
    let (old_distances, new_distances) =
        rayon::join(|| measure(&mut old.mesh, new_tree), || measure(&mut new.mesh, old_tree));
    let greatest = |distances: &[f32]| distances.iter().copied().fold(0.0, f32::max);
    let top = greatest(&old_distances).max(greatest(&new_distances));

    let version = |name, Side { mut mesh, size, area, volume, .. }, distances: Vec<f32>| {
        let color = |&distance: &f32| {
            let [r, g, b] = distance_color(distance / top);
            [r, g, b, 255]
        };
        mesh.colors = distances.iter().map(color).collect();
        compute_normals(&mut mesh);
        let mut scene = Scene { origin, up, frame: Some(frame), ..Scene::default() };
        scene.add(name, mesh, Material::white());
        Version { scene, size, area, volume, greatest_distance: greatest(&distances).into() }
    };
    let (old, new) =
        rayon::join(|| version("old", old, old_distances), || version("new", new, new_distances));
    Diff { old, new, greatest_distance: top.into() }
}

/// A version as one mesh, before it is measured against the other.
struct Side {
    mesh: Mesh,
    frame: Bounds,
    size: DVec3,
    area: f64,
    volume: Option<f64>,
}

impl Side {
    fn of(scene: &Scene, origin: DVec3) -> Self {
        let mut surface = Surface::of(scene);
        let report = check_surface(&mut surface);
        let shift = scene.origin - origin;
        let positions = surface.positions.iter().map(|&position| (position + shift).as_vec3()).collect();
        let whole = Mesh { positions, ..Mesh::default() };
        let Surface { triangles, lines, points, .. } = surface;
        let mut mesh = Mesh { triangles, lines, points, ..Mesh::default() };
        let is_finite = |&vertex: &u32| whole.positions[vertex as usize].is_finite();
        mesh.triangles.retain(|&triangle| triangle_area(whole.corners(triangle).map(Vec3::as_dvec3)) > 0.0);
        mesh.lines.retain(|line| line.iter().all(is_finite));
        mesh.points.retain(is_finite);
        // This also puts the vertices in the order of their use, where each is near the one before.
        vertices::extract(&whole, &mut mesh, &mut Vec::new());

        let Bounds { min, max } = scene.framing();
        let frame = Bounds { min: min + shift.as_vec3(), max: max + shift.as_vec3() };
        let size = Bounds::around(mesh.positions.iter().copied()).size().as_dvec3();
        Self { mesh, frame, size, area: report.area, volume: report.volume }
    }
}

fn tree(mesh: &Mesh) -> Option<Bvh> {
    let (lines, points) =
        (mesh.lines.iter().map(|&[a, b]| [a, b, b]), mesh.points.iter().map(|&point| [point; 3]));
    let all = mesh.triangles.iter().copied().chain(lines).chain(points);
    (!mesh.is_empty()).then(|| Bvh::new(all.map(|triangle| (mesh.corners(triangle), 0)).collect()))
}
