//! From a 3MF file's objects to meshes, each made once, reading parts as they are needed.

use std::ops::Range;

use glam::{DAffine3, DVec3};
use hashbrown::HashMap;

use super::looks::{Destination, Looks};
use super::model::{Address, ModelPart, Object, PlacedObject, PropertyGroup};
use super::slicer::{ObjectSettings, Project, Purpose};
use super::triangles::{FILAMENTS, filament_paint};
use crate::load::error::Cause;
use crate::load::limits;
use crate::load::loaded::Counts;
use crate::scene::Mesh;

/// An object whose mesh is in the scene, and whose components are known to end.
#[derive(Default)]
pub(super) struct BuiltObject {
    pub name: String,
    pub meshes: Range<usize>,
    /// The zero of the meshes, in the object's space.
    pub origin: DVec3,
    pub counts: Counts,
    pub components: Vec<Component>,
    /// From 1, or 0 if it states none.
    pub filament: u32,
    /// The instances and nodes that placing it makes.
    pub instances: u64,
}

/// A shape put somewhere.
#[derive(Clone, Copy)]
pub(super) struct Component {
    pub shape: usize,
    pub transform: DAffine3,
    pub filament: u32,
}

pub(super) struct ShapeLibrary<'a, 'p, 'c> {
    pub destination: Destination<'a, 'p, 'c>,
    pub root: String,
    pub project: Project,
    pub parts: HashMap<String, (ModelPart, Looks)>,
    pub shapes: Vec<BuiltObject>,
    /// `None` while an object's components are being followed.
    pub numbers: HashMap<Address, Option<usize>>,
}

impl ShapeLibrary<'_, '_, '_> {
    pub fn add_part(&mut self, path: &str, mut model: ModelPart) {
        for problem in model.unknown_extensions.drain(..) {
            self.destination
                .context
                .leave_out(format!("it needs the extension {problem}, which is not read"));
        }
        let filaments = self.project.filaments.iter().zip(1..);
        let filaments = filaments.map(|(&[r, g, b], number)| (format!("filament {number}"), [r, g, b, 255]));
        model.groups.insert(FILAMENTS, PropertyGroup::Materials(filaments.collect()));
        self.parts.insert(path.to_owned(), (model, Looks::default()));
    }

    pub fn shape(&mut self, address: &Address, depth: usize) -> Result<usize, Cause> {
        let (path, id) = address;
        if let Some(number) = self.numbers.get(address) {
            return number
                .ok_or_else(|| Cause::Malformed(format!("its components form a cycle at object {id}")));
        }
        limits::DEPTH.check(depth)?;
        self.numbers.insert(address.clone(), None);
        let (mut shape, components) = self.read_object(address)?;
        for (component, filament) in &components {
            let number = self.shape(&component.object, depth + 1)?;
            let scale = self.parts[&component.object.0].0.unit.1 / self.parts[path].0.unit.1;
            let transform = component.transform * DAffine3::from_scale(DVec3::splat(scale));
            shape.components.push(Component { shape: number, transform, filament: *filament });
            shape.instances = shape.instances.saturating_add(self.shapes[number].instances);
        }
        self.numbers.insert(address.clone(), Some(self.shapes.len()));
        self.shapes.push(shape);
        Ok(self.shapes.len() - 1)
    }

    /// Gives the components that are printed, each with its filament. Kept out of the recursion,
    /// whose frames have to stay small.
    #[inline(never)]
    fn read_object(
        &mut self,
        (path, id): &Address,
    ) -> Result<(BuiltObject, Vec<(PlacedObject, u32)>), Cause> {
        if !self.parts.contains_key(path) {
            let model = ModelPart::read(self.destination.archive, path, self.project.filaments.len() > 1)?;
            self.add_part(path, model);
        }
        let missing = || Cause::Malformed(format!("it refers to object {id}, which it does not have"));
        let (model, looks) = self.parts.get_mut(path).ok_or_else(missing)?;
        let Object { name, positions, mut triangles, paint, components, is_helper, left_out } =
            model.objects.remove(id).ok_or_else(missing)?;
        if is_helper {
            return Ok((BuiltObject { instances: 1, ..BuiltObject::default() }, Vec::new()));
        }
        if triangles.corners.as_flattened().iter().any(|&index| index as usize >= positions.len()) {
            return Err(Cause::Malformed(format!(
                "a triangle of object {id} refers to a vertex that it does not have"
            )));
        }
        let settings = if *path == self.root { self.project.objects.remove(id) } else { None };
        let ObjectSettings { name: own_name, filament, volumes } = settings.unwrap_or_default();
        let (origin, positions) = positions.finish();

        let context = &mut *self.destination.context;
        context.loaded.unwelded |= triangles.are_unwelded(&positions);
        if let Some(what) = left_out {
            context.leave_out(format!("the {what} of object {id} is left out"));
        }
        if volumes.iter().any(|volume| volume.purpose == Purpose::Negative) {
            let reason = "its negative parts are not cut out";
            context.loaded.volume_unknown = Some(reason.to_owned());
            context.warn(reason);
        }
        if triangles.has_fine_paint {
            context.warn("a triangle that is painted in several filaments shows only the main one");
        }

        let count = triangles.corners.len();
        let mut printed = vec![true; count];
        // Ranges that overlap are not made in earnest, and would take time by their square.
        let mut done = 0;
        for volume in &volumes {
            let Some(range) = &volume.triangles else { continue };
            let range = done.max(*range.start()).min(count)..(range.end() + 1).clamp(done, count);
            done = range.end;
            printed.get_mut(range.clone()).unwrap_or_default().fill(volume.purpose == Purpose::Printed);
            if let Some(paint) = filament_paint(volume.filament) {
                triangles.paints.resize(count, None);
                triangles
                    .paints
                    .get_mut(range)
                    .unwrap_or_default()
                    .iter_mut()
                    .for_each(|own| _ = own.get_or_insert(paint));
            }
        }
        let kept = || (0..count).filter(|&triangle| printed[triangle]);
        let mut mesh = Mesh { positions, triangles: triangles.corners, ..Mesh::default() };
        if printed.contains(&false) {
            mesh.triangles = kept().map(|it| mesh.triangles[it]).collect();
        }
        let counts = Counts::of(&mesh);
        let start = self.destination.scene.meshes.len();
        if !mesh.is_empty() {
            // One look for all needs no list.
            let painted = if triangles.paints.is_empty() && paint.is_none() { 1 } else { count };
            let paints = kept()
                .take(painted)
                .map(|triangle| triangles.paints.get(triangle).copied().flatten().or(paint));
            let meshes = looks.apply(mesh, paints, model, &mut self.destination)?;
            self.destination.scene.meshes.extend(meshes);
        }
        let meshes = start..self.destination.scene.meshes.len();
        let instances = meshes.len().max(1) as u64;

        let volumes =
            volumes.iter().filter(|volume| volume.triangles.is_none()).map(|it| (it.purpose, it.filament));
        let components = components.into_iter().zip(volumes.chain(std::iter::repeat(Default::default())));
        let components =
            components.filter(|(_, volume)| volume.0 == Purpose::Printed).map(|(it, volume)| (it, volume.1));
        let name = own_name.unwrap_or(name);
        Ok((
            BuiltObject { name, meshes, origin, counts, components: Vec::new(), filament, instances },
            components.collect(),
        ))
    }
}
