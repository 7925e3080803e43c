//! From the properties of 3MF triangles to materials, vertex colours and textures.

use glam::Vec2;
use hashbrown::HashMap;

use super::model::{ModelPart, PropertyGroup};
use super::triangles::Paint;
use crate::color::linear_rgb;
use crate::load::archive::Archive;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::geometry::Faces;
use crate::load::textures;
use crate::scene::{Alpha, Image, ImageSource, Material, Mesh, Scene, Texture};

const WHITE: [u8; 4] = [255; 4];

/// What makes triangles share a material.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Look {
    Plain,
    Named {
        group: u32,
        entry: u32,
    },
    VertexColors,
    /// Pictures, from the bottom, over a colour.
    Pictures(Vec<u32>, [u8; 4]),
}

/// The materials that one model part has added to the scene.
#[derive(Default)]
pub(super) struct Looks {
    numbers: HashMap<Look, u32>,
    pictures: HashMap<u32, Option<ImageSource>>,
}

/// The scene that meshes and materials go into, and all that making them may need.
pub(super) struct Destination<'a, 'p, 'c> {
    pub archive: &'a mut Archive<'p>,
    pub scene: &'a mut Scene,
    pub context: &'a mut Context<'c>,
}

impl Looks {
    /// Finishes a mesh whose triangles have `paints`, as one mesh for each material. Plain
    /// triangles need only one between them.
    pub fn apply(
        &mut self,
        mesh: Mesh,
        paints: impl Iterator<Item = Option<Paint>>,
        model: &ModelPart,
        destination: &mut Destination,
    ) -> Result<Vec<Mesh>, Cause> {
        let mut faces = Faces::default();
        let mut last = None;
        for (triangle, paint) in paints.enumerate() {
            let (number, corners) = match last {
                Some((same, number, corners)) if same == paint => (number, corners),
                _ => {
                    let mut corners = CornerLooks::default();
                    let look = paint.and_then(|paint| corners.resolve(paint, model)).unwrap_or(Look::Plain);
                    (self.number(look, model, destination)?, corners)
                }
            };
            last = Some((paint, number, corners));
            faces.parts.push(number);
            if let Some(uvs) = corners.uvs {
                faces.uvs.resize(mesh.triangles.len(), [Vec2::ZERO; 3]);
                faces.uvs[triangle] = uvs;
            } else if let Some(colors) = corners.colors {
                faces.colors.resize(mesh.triangles.len(), [WHITE; 3]);
                faces.colors[triangle] = colors;
            }
        }
        let finished = faces.finish(mesh).into_iter();
        Ok(finished.map(|(number, mesh)| Mesh { material: number as usize, ..mesh }).collect())
    }

    fn number(&mut self, look: Look, model: &ModelPart, destination: &mut Destination) -> Result<u32, Cause> {
        if let Some(&number) = self.numbers.get(&look) {
            return Ok(number);
        }
        let material = match &look {
            Look::Plain => Material::default(),
            Look::VertexColors => Material::white(),
            Look::Named { group, entry } => named(&model.groups[group], *entry as usize).unwrap_or_default(),
            Look::Pictures(layers, ground) => self.pictured(layers, *ground, model, destination)?,
        };
        let materials = &mut destination.scene.materials;
        materials.push(material);
        Ok(*self.numbers.entry(look).or_insert(materials.len() as u32 - 1))
    }

    /// A print has no holes where its picture is clear: the layers are painted onto the ground.
    fn pictured(
        &mut self,
        layers: &[u32],
        ground: [u8; 4],
        model: &ModelPart,
        destination: &mut Destination,
    ) -> Result<Material, Cause> {
        for id in layers {
            if !self.pictures.contains_key(id) {
                let path = &model.pictures[id].path;
                let bytes = destination.archive.read(path).map(Into::into);
                self.pictures.insert(*id, textures::embedded(path, bytes, destination.context)?);
            }
        }
        let pictures: Vec<_> = layers.iter().filter_map(|id| self.pictures[id].clone()).collect();
        let Some(largest) = pictures.iter().max_by_key(|picture| picture.size().iter().product::<usize>())
        else {
            return Ok(Material::default());
        };
        let (name, size @ [width, height]) = (largest.name().to_owned(), largest.size());
        destination.context.count_texels(size)?;
        let image = ImageSource::deferred(&name, size, move || {
            let mut texels = vec![opaque(ground); width * height];
            for picture in &pictures {
                let picture = picture.decode()?;
                for (index, texel) in texels.iter_mut().enumerate() {
                    *texel = over(*texel, picture.stretched(index % width, index / width, width, height));
                }
            }
            Ok(Image { name: String::new(), width, height, texels })
        });
        let top = &model.pictures[&layers[layers.len() - 1]];
        let texture = Texture {
            wrap: top.wrap,
            crisp: top.crisp,
            ..textures::add(&mut destination.scene.images, image)
        };
        Ok(Material { name, color_map: Some(texture), ..Material::white() })
    }
}

fn named(group: &PropertyGroup, entry: usize) -> Option<Material> {
    let PropertyGroup::Materials(materials) = group else { return None };
    let &(ref name, [r, g, b, alpha]) = materials.get(entry)?;
    let translucent = (1..255).contains(&alpha);
    Some(Material {
        name: name.clone(),
        color: linear_rgb([r, g, b]).extend(if translucent { f32::from(alpha) / 255.0 } else { 1.0 }),
        alpha: if translucent { Alpha::Blend } else { Alpha::Opaque },
        specular: Material::white().specular,
        ..Material::default()
    })
}

fn opaque([r, g, b, _]: [u8; 4]) -> [u8; 4] {
    [r, g, b, 255]
}

fn over(below: [u8; 4], above: [u8; 4]) -> [u8; 4] {
    let alpha = u16::from(above[3]);
    opaque(std::array::from_fn(|i| {
        ((u16::from(above[i]) * alpha + u16::from(below[i]) * (255 - alpha)) / 255) as u8
    }))
}

/// What one triangle has at its corners.
#[derive(Clone, Copy, Default)]
struct CornerLooks {
    colors: Option<[[u8; 4]; 3]>,
    uvs: Option<[Vec2; 3]>,
}

impl CornerLooks {
    /// `None` if the paint refers to something that is not there.
    fn resolve(&mut self, (group, entries): Paint, model: &ModelPart) -> Option<Look> {
        let mut pictures = Vec::new();
        match model.groups.get(&group)? {
            PropertyGroup::Materials(_) => return Some(Look::Named { group, entry: entries[0] }),
            PropertyGroup::Layers { groups, entries: layered } => {
                let rows = pick(layered, entries)?;
                // More layers than this are not made in earnest.
                for (layer, group) in groups.iter().enumerate().take(8) {
                    let entries = rows.map(|row| row.get(layer).copied().unwrap_or(0));
                    model
                        .groups
                        .get(group)
                        .and_then(|group| self.add_layer(group, entries, &mut pictures, model));
                }
            }
            group => self.add_layer(group, entries, &mut pictures, model)?,
        }
        // One picture is made for each ground colour, so a gradient under a picture is left out.
        let ground = self.colors.filter(|[a, b, c]| a == b && b == c).map_or(WHITE, |colors| colors[0]);
        if self.uvs.is_some() {
            Some(Look::Pictures(pictures, ground))
        } else {
            self.colors.and(Some(Look::VertexColors))
        }
    }

    fn add_layer(
        &mut self,
        group: &PropertyGroup,
        entries: [u32; 3],
        pictures: &mut Vec<u32>,
        model: &ModelPart,
    ) -> Option<()> {
        let colors = match group {
            PropertyGroup::Materials(materials) => pick(materials, entries)?.map(|material| material.1),
            PropertyGroup::Colors(colors) => pick(colors, entries)?.map(|&color| color),
            PropertyGroup::Coordinates { texture, uvs } => {
                let uvs = model.pictures.get(texture).and(pick(uvs, entries))?.map(|&uv| uv);
                // Pictures can be merged only where they lie alike; otherwise the upper one is kept.
                if self.uvs.replace(uvs) != Some(uvs) {
                    pictures.clear();
                }
                pictures.push(*texture);
                return Some(());
            }
            PropertyGroup::Layers { .. } => return None,
        };
        self.colors = Some(
            self.colors.map_or(colors.map(opaque), |below| [0, 1, 2].map(|i| over(below[i], colors[i]))),
        );
        Some(())
    }
}

fn pick<T>(list: &[T], entries: [u32; 3]) -> Option<[&T; 3]> {
    let [a, b, c] = entries.map(|entry| list.get(entry as usize));
    Some([a?, b?, c?])
}
