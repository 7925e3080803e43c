//! Meshes from formats in which each corner of a polygon has a normal and a colour of its own.

use glam::{DVec3, Vec2, Vec3};
use hashbrown::HashMap;

use super::degenerate::drop_degenerate;
use super::polygon::Triangulator;
use crate::load::error::Cause;
use crate::load::limits;
use crate::scene::normals::complete_normals;
use crate::scene::{Influence, Mesh};

/// The joints that are kept for one vertex.
const MOST_JOINTS: usize = 8;

/// Within one mesh, all corners must have the same attributes.
pub(in crate::load) struct PolygonCorner {
    /// The file's number for the position, by which skins and morph targets know it.
    pub point: u32,
    pub position: Vec3,
    pub normal: Option<Vec3>,
    pub uv: Option<Vec2>,
    pub color: Option<[u8; 4]>,
}

#[derive(Default)]
pub(in crate::load) struct MeshBuilder {
    pub mesh: Mesh,
    /// The [`PolygonCorner::point`] of each vertex.
    pub points: Vec<u32>,
    numbers: HashMap<[u32; 7], u32>,
    triangulator: Triangulator,
}

impl MeshBuilder {
    /// The vertex for a corner, which equal corners share.
    pub fn vertex(&mut self, corner: &PolygonCorner) -> u32 {
        let [x, y, z] = corner.normal.unwrap_or_default().to_array().map(f32::to_bits);
        let [u, v] = corner.uv.unwrap_or_default().to_array().map(f32::to_bits);
        let key = [corner.point, x, y, z, u, v, u32::from_le_bytes(corner.color.unwrap_or_default())];
        *self.numbers.entry(key).or_insert_with(|| {
            self.points.push(corner.point);
            self.mesh.positions.push(corner.position);
            self.mesh.normals.extend(corner.normal);
            // These formats count v from the bottom.
            self.mesh.uvs[0].extend(corner.uv.map(|uv| Vec2::new(uv.x, 1.0 - uv.y)));
            self.mesh.colors.extend(corner.color);
            self.points.len() as u32 - 1
        })
    }

    /// Adds a polygon, a line or a point.
    pub fn polygon(&mut self, vertices: &[u32]) -> Result<(), Cause> {
        limits::CORNERS.check(vertices.len())?;
        let Mesh { positions, triangles, diagonals, lines, points, .. } = &mut self.mesh;
        match *vertices {
            [point] => points.push(point),
            [from, to] => lines.push([from, to]),
            _ => _ = self.triangulator.add(vertices, positions, triangles, diagonals),
        }
        Ok(())
    }

    /// Adds a flat polygon, given its outline and then each of its holes.
    pub fn polygon_with_holes(&mut self, rings: &[Vec<u32>]) -> Result<(), Cause> {
        let vertices = rings.concat();
        limits::CORNERS.check(vertices.len())?;
        let at = |vertex: u32| self.mesh.positions[vertex as usize].as_dvec3();
        let outline = rings.first().map_or(&[][..], Vec::as_slice);
        let blades =
            outline.windows(2).map(|pair| (at(pair[0]) - at(outline[0])).cross(at(pair[1]) - at(outline[0])));
        let Some(normal) = blades.sum::<DVec3>().try_normalize() else { return Ok(()) };
        let (across, along) = normal.any_orthonormal_pair();
        let starts = rings
            .iter()
            .filter(|ring| !ring.is_empty())
            .scan(0, |end, ring| Some(std::mem::replace(end, *end + ring.len() as u32)));
        let (hole_starts, mut cuts): (Vec<_>, _) = (starts.skip(1).collect(), Vec::new());
        earcut::Earcut::new().earcut(
            vertices.iter().map(|&it| [at(it).dot(across), at(it).dot(along)]),
            &hole_starts,
            &mut cuts,
        );
        let facing = |cut: &[u32; 3]| {
            let [a, b, c] = cut.map(|place| vertices[place as usize]);
            if (at(b) - at(a)).cross(at(c) - at(a)).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
        };
        let triangles: Vec<_> = cuts.as_chunks().0.iter().map(facing).collect();
        self.mesh.triangles.extend(triangles);
        Ok(())
    }

    /// Gives each vertex the strongest of its point's joints, or the `idle` one if it has none.
    pub fn bind<I: Iterator<Item = (u16, f32)>>(&mut self, idle: u16, weights_of: impl Fn(usize) -> I) {
        let (sets, mut weights) = (&mut self.mesh.influences, Vec::new());
        for (vertex, &point) in self.points.iter().enumerate() {
            weights.clear();
            weights.extend(
                weights_of(point as usize).take(16 * MOST_JOINTS).filter(|it| it.1.is_normal() && it.1 > 0.0),
            );
            weights.sort_by(|a, b| b.1.total_cmp(&a.1));
            weights.truncate(MOST_JOINTS);
            if weights.is_empty() {
                weights.push((idle, 1.0));
            }
            let sum: f32 = weights.iter().map(|it| it.1).sum();
            for (place, &(joint, weight)) in weights.iter().enumerate() {
                if sets.len() <= place / 4 {
                    sets.push(vec![Influence::default(); self.points.len()]);
                }
                sets[place / 4][vertex].joints[place % 4] = joint;
                sets[place / 4][vertex].weights[place % 4] = weight / sum;
            }
        }
    }

    pub fn finish(self) -> Mesh {
        let mut mesh = self.mesh;
        mesh.pad_diagonals();
        let all_have_area = complete_normals(&mut mesh, &[], true);
        drop_degenerate(&mut mesh, all_have_area);
        mesh
    }
}
