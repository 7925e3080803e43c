//! The skins and morph targets that controllers put on a geometry.

use glam::{Mat4, Vec3};

use super::document::{ColladaDocument, ElementRef, floats_at};
use crate::load::error::Cause;
use crate::load::geometry::MeshBuilder;
use crate::scene::Morph;

/// A geometry, with what deforms it.
#[derive(Clone, Copy)]
pub(super) struct ControlledGeometry<'a> {
    pub geometry: ElementRef<'a>,
    pub skin: Option<ElementRef<'a>>,
    pub morph: Option<ElementRef<'a>>,
}

/// Matrices are written row by row.
pub(super) fn matrix(numbers: &[f32]) -> Mat4 {
    numbers.first_chunk().map_or(Mat4::IDENTITY, |rows| Mat4::from_cols_array(rows).transpose())
}

impl<'a> ControlledGeometry<'a> {
    /// What an `instance_geometry` or an `instance_controller` shows.
    pub fn of(document: &ColladaDocument<'a>, instance: ElementRef<'a>) -> Result<Self, Cause> {
        if instance.name == "instance_geometry" {
            return Ok(Self {
                geometry: document.follow(instance, "url", "geometry")?,
                skin: None,
                morph: None,
            });
        }
        let controller = document.follow(instance, "url", "controller")?;
        let skin = controller.find("skin");
        let morph = skin
            .and_then(|skin| document.follow(skin, "source", "controller").ok())
            .unwrap_or(controller)
            .find("morph");
        Ok(Self {
            geometry: document.follow(morph.or(skin).unwrap_or(controller), "source", "geometry")?,
            skin,
            morph,
        })
    }

    /// The name of each joint, and the matrix from the geometry's space to the joint's.
    pub fn joints(&self, document: &ColladaDocument<'a>) -> Result<Vec<(&'a str, Mat4)>, Cause> {
        let Some((skin, joints)) = self.skin.and_then(|skin| Some((skin, skin.find("joints")?))) else {
            return Ok(Vec::new());
        };
        let bind_shape = matrix(&floats_at(skin, "bind_shape_matrix"));
        let inverses = document.numbers(document.input(joints, "INV_BIND_MATRIX")?)?;
        let names = document.names(document.input(joints, "JOINT")?)?.into_iter().take(u16::MAX.into());
        Ok(names
            .enumerate()
            .map(|(place, name)| (name, matrix(inverses.row(place).unwrap_or_default()) * bind_shape))
            .collect())
    }

    /// The `source` element that holds the weights of the morph targets.
    pub fn morph_weights(&self, document: &ColladaDocument<'a>) -> Option<ElementRef<'a>> {
        document.input(self.morph?.find("targets")?, "MORPH_WEIGHT").ok()
    }

    /// Gives a mesh its joints and targets. The joint after the last is the one that holds still.
    pub fn deform(&self, document: &ColladaDocument<'a>, builder: &mut MeshBuilder) -> Result<(), Cause> {
        if let Some(table) = self.skin.and_then(|skin| skin.find("vertex_weights")) {
            let joints = self.joints(document)?.len() as u32;
            let weights = document.numbers(document.input(table, "WEIGHT")?)?;
            let offset = |input: ElementRef| {
                input.attribute("offset").and_then(|it| it.parse::<u8>().ok()).map_or(0, usize::from)
            };
            let place = |semantic| {
                table.all("input").find(|it| it.attribute("semantic") == Some(semantic)).map_or(0, offset)
            };
            let (joint, weight, stride) =
                (place("JOINT"), place("WEIGHT"), table.all("input").map(offset).max().unwrap_or(0) + 1);
            let pairs = document.indices(table.find("v"))?;
            let mut rest = &pairs[..];
            let counts = document.indices(table.find("vcount"))?;
            let lists: Vec<_> = counts
                .iter()
                .map(|&count| rest.split_off(..count as usize * stride).unwrap_or_default())
                .collect();
            builder.bind(joints as u16, |point| {
                let list = lists.get(point).copied().unwrap_or_default().chunks(stride);
                list.map(|pair| {
                    (
                        pair[joint].min(joints) as u16,
                        weights.get::<1>(pair[weight] as usize).unwrap_or_default()[0],
                    )
                })
            });
        }
        let Some((morph, targets)) = self.morph.and_then(|morph| Some((morph, morph.find("targets")?)))
        else {
            return Ok(());
        };
        let base_share = if morph.attribute("method") == Some("RELATIVE") { 0.0 } else { 1.0 };
        for id in document.names(document.input(targets, "MORPH_TARGET")?)? {
            document.spend(64 + size_of_val(&builder.mesh.positions[..]))?;
            let vertices = document.get("geometry", id).and_then(|target| target.find("mesh/vertices"));
            let target = vertices.map(|it| document.numbers(document.input(it, "POSITION")?)).transpose()?;
            let offset = |(&point, &base): (&u32, &Vec3)| {
                target
                    .as_ref()
                    .and_then(|it| it.get(point as usize))
                    .map_or(Vec3::ZERO, |it| Vec3::from(it) - base * base_share)
            };
            let positions = builder.points.iter().zip(&builder.mesh.positions).map(offset).collect();
            builder.mesh.morphs.push(Morph { positions, normals: Vec::new() });
        }
        Ok(())
    }
}
