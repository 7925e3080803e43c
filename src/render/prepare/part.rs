//! The primitives of one kind in a mesh, at each level of detail (LOD).

use std::sync::OnceLock;

use super::clusters::Level;
use super::primitive::{Geometry, Primitive};
use super::splat_lod::{self, MergedSplats};
use super::{lod, spacing};
use crate::scene::Mesh;

/// Names one of a part's levels. A frame keeps to its choice even if a better one arrives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lod {
    InFileOrder,
    Packed,
    Coarse(usize),
}

/// What is known about one [`Geometry`]. Slow facts arrive later, from any thread.
#[derive(Clone)]
pub struct MeshPart {
    pub primitive: Primitive,
    /// The radius at which points close up into a surface.
    pub point_radius: f32,
    in_file_order: Level,
    packed: OnceLock<Level>,
    /// Coarse levels, and for splats what each of them draws.
    simplified: OnceLock<(Vec<Level>, Vec<MergedSplats>)>,
}

impl MeshPart {
    /// One part for each kind of primitive that the mesh has.
    pub fn all_of(mesh: &Mesh) -> Vec<Self> {
        Primitive::ALL
            .map(|primitive| Geometry::new(mesh, &mesh.positions, primitive))
            .iter()
            .filter(|geometry| geometry.len() > 0)
            .map(Self::new)
            .collect()
    }

    fn new(geometry: &Geometry) -> Self {
        let mut in_file_order = Level::default();
        in_file_order.fit_in_file_order(geometry);
        Self {
            primitive: geometry.primitive,
            point_radius: match geometry.primitive {
                Primitive::Point | Primitive::Splat => spacing::point_radius(geometry),
                Primitive::Line | Primitive::Triangle => 0.0,
            },
            in_file_order,
            packed: OnceLock::new(),
            simplified: OnceLock::new(),
        }
    }

    /// Follows vertices that have moved. Only for a part that is never packed.
    pub fn refit(&mut self, geometry: &Geometry) {
        self.in_file_order.fit_in_file_order(geometry);
    }

    /// A part of the same mesh for [`MeshPart::refit`].
    pub fn movable_copy(&self) -> Self {
        Self {
            in_file_order: self.in_file_order.clone(),
            packed: OnceLock::new(),
            simplified: OnceLock::new(),
            ..*self
        }
    }

    // Neither of these holds the cell while it works, as rayon may run a frame's job meanwhile.
    pub fn pack(&self, mesh: &Mesh) {
        let geometry = &Geometry::new(mesh, &mesh.positions, self.primitive);
        // Splats are read fastest in the order of the file.
        if self.packed.get().is_none() && self.primitive != Primitive::Splat {
            _ = self.packed.set(Level::packed(
                geometry,
                geometry.len() as usize,
                &|place| place as u32,
                None,
            ));
        }
    }

    pub fn simplify(&self, mesh: &Mesh) {
        if self.simplified.get().is_some() {
            return;
        }
        match self.primitive {
            Primitive::Splat => {
                let Some((exact, levels, merged)) = splat_lod::simplify(&mesh.positions, &mesh.splats) else {
                    return;
                };
                _ = self.packed.set(exact);
                _ = self.simplified.set((levels, merged));
            }
            Primitive::Point | Primitive::Line | Primitive::Triangle => {
                let geometry = Geometry::new(mesh, &mesh.positions, self.primitive);
                _ = self.simplified.set((lod::simplify(&geometry, self.level(self.exact())), Vec::new()));
            }
        }
    }

    /// The fastest exact level so far.
    pub fn exact(&self) -> Lod {
        if self.packed.get().is_some() { Lod::Packed } else { Lod::InFileOrder }
    }

    pub fn level(&self, lod: Lod) -> &Level {
        match lod {
            Lod::InFileOrder => &self.in_file_order,
            Lod::Packed => self.packed.get().unwrap_or(&self.in_file_order),
            Lod::Coarse(number) => &self.coarse_levels()[number],
        }
    }

    pub fn coarse_levels(&self) -> &[Level] {
        self.simplified.get().map_or(&[], |(levels, _)| levels)
    }

    pub fn merged_splats(&self, lod: Lod) -> Option<&MergedSplats> {
        let Lod::Coarse(number) = lod else { return None };
        self.simplified.get()?.1.get(number)
    }
}
