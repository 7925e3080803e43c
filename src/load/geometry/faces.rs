//! Looks that a file gives to faces, where a mesh keeps them at vertices.

use glam::Vec2;
use hashbrown::HashMap;

use super::degenerate::drop_degenerate;
use crate::scene::Mesh;
use crate::scene::normals::complete_normals;
use crate::scene::vertices::{duplicate, extract};

/// Each list is empty or has an entry for every triangle.
#[derive(Default)]
pub(in crate::load) struct Faces {
    pub uvs: Vec<[Vec2; 3]>,
    pub colors: Vec<[[u8; 4]; 3]>,
    /// Triangles with one number become one mesh. A single number stands for all.
    pub parts: Vec<u32>,
}

impl Faces {
    /// Makes a file's triangles into meshes that are fit to draw, each with the number of its part.
    pub fn finish(self, mut mesh: Mesh) -> Vec<(u32, Mesh)> {
        mesh.pad_diagonals();
        // A surface without seams has half as many vertices as triangles.
        let whole = mesh.triangles.len() / 2 + mesh.triangles.len() / 128;
        let has_seams = mesh.positions.len() > whole || !mesh.uvs[0].is_empty();
        let all_have_area = complete_normals(&mut mesh, &[], has_seams);
        if !self.uvs.is_empty() || !self.colors.is_empty() {
            self.paint(&mut mesh);
        }
        let mut meshes = self.split(mesh);
        meshes.iter_mut().for_each(|(_, mesh)| drop_degenerate(mesh, all_have_area));
        meshes
    }

    /// A vertex takes the look of its first corner, and is copied for each other look.
    fn paint(&self, mesh: &mut Mesh) {
        let look = |slot: usize| {
            let uv = self.uvs.get(slot / 3).map(|uvs| uvs[slot % 3].to_array().map(f32::to_bits));
            (uv, self.colors.get(slot / 3).map(|colors| colors[slot % 3]))
        };
        let count = mesh.positions.len();
        let (mut first_slots, mut copies, mut sources) = (vec![None; count], HashMap::new(), Vec::new());
        for (slot, vertex) in mesh.triangles.as_flattened_mut().iter_mut().enumerate() {
            if look(*first_slots[*vertex as usize].get_or_insert(slot as u32) as usize) != look(slot) {
                *vertex = *copies.entry((*vertex, look(slot))).or_insert_with(|| {
                    sources.push(*vertex);
                    (count + sources.len() - 1) as u32
                });
            }
        }
        duplicate(mesh, &sources);

        fn spread<T: Copy + Default>(
            faces: &[[T; 3]],
            triangles: &[[u32; 3]],
            values: &mut Vec<T>,
            count: usize,
        ) {
            if !faces.is_empty() {
                values.resize(count, T::default());
                for (&vertex, &value) in triangles.as_flattened().iter().zip(faces.as_flattened()) {
                    values[vertex as usize] = value;
                }
            }
        }
        spread(&self.uvs, &mesh.triangles, &mut mesh.uvs[0], mesh.positions.len());
        spread(&self.colors, &mesh.triangles, &mut mesh.colors, mesh.positions.len());
    }

    fn split(&self, mut whole: Mesh) -> Vec<(u32, Mesh)> {
        let first = self.parts.first().copied().unwrap_or(0);
        if self.parts.iter().all(|&part| part == first) {
            return vec![(first, whole)];
        }
        let mut parts = std::collections::BTreeMap::<u32, Mesh>::new();
        for (number, (&part, &triangle)) in self.parts.iter().zip(&whole.triangles).enumerate() {
            let part = parts.entry(part).or_default();
            part.triangles.push(triangle);
            part.diagonals.extend(whole.diagonals.get(number));
        }
        parts.entry(first).or_default().lines = std::mem::take(&mut whole.lines);
        let mut scratch = Vec::new();
        parts.values_mut().for_each(|part| extract(&whole, part, &mut scratch));
        parts.into_iter().collect()
    }
}
