//! One model part of a 3MF file, as it is written.

use glam::{DAffine3, DVec3, Vec2};
use hashbrown::HashMap;

use super::package::{self, Package, Tag};
use crate::load::geometry::Positions;
use crate::load::{Cause, limits, text};
use crate::scene::Wrap;

/// An object in some part of the package: the part's [`package::key`], and the object's id.
pub(super) type Address = (String, u32);

/// An object put somewhere, by the build or by another object.
pub(super) struct Placed {
    pub object: Address,
    pub transform: DAffine3,
}

/// A group of properties, and an entry in it for each corner of a triangle.
pub(super) type Paint = (u32, [u32; 3]);

#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    pub positions: Positions,
    pub triangles: Vec<[u32; 3]>,
    /// Ends at the last triangle that has any.
    pub paints: Vec<Option<Paint>>,
    /// For the triangles that have none of their own.
    pub paint: Option<Paint>,
    pub components: Vec<Placed>,
}

/// A list of the properties that triangles can have.
pub(super) enum Group {
    Materials(Vec<(String, [u8; 4])>),
    Colors(Vec<[u8; 4]>),
    Coordinates {
        texture: u32,
        uvs: Vec<Vec2>,
    },
    /// Entries of other groups, in layers from the bottom.
    Layers {
        groups: Vec<u32>,
        entries: Vec<Vec<u32>>,
    },
}

pub(super) struct Picture {
    pub path: String,
    pub wrap: [Wrap; 2],
    pub crisp: bool,
}

#[derive(Default)]
pub(super) struct Model {
    /// The unit's symbol and its length in millimetres.
    pub unit: (&'static str, f64),
    pub objects: HashMap<u32, Object>,
    pub groups: HashMap<u32, Group>,
    pub pictures: HashMap<u32, Picture>,
    pub build: Vec<Placed>,
}

impl Model {
    pub fn read(package: &mut Package, path: &str) -> Result<Self, Cause> {
        let mut reader = ModelReader {
            path,
            model: Self { unit: unit(""), ..Self::default() },
            objects: Vec::new(),
            groups: Vec::new(),
        };
        package.read_xml(path, |tag| reader.visit(tag))?;
        let ModelReader { model, objects, groups, .. } = reader;
        Ok(Self { objects: objects.into_iter().collect(), groups: groups.into_iter().collect(), ..model })
    }
}

/// Tags add to the object or the group that was opened last.
struct ModelReader<'a> {
    path: &'a str,
    model: Model,
    objects: Vec<(u32, Object)>,
    groups: Vec<(u32, Group)>,
}

impl ModelReader<'_> {
    fn visit(&mut self, tag: &Tag) -> Result<(), Cause> {
        match (tag.name(), self.objects.last_mut()) {
            ("vertex", Some((_, object))) => {
                object.positions.push(DVec3::from(tag.numbers(["x", "y", "z"])?))
            }
            ("triangle", Some((_, object))) => object.add_triangle(tag).ok_or_else(|| tag.unreadable())?,
            ("component", Some((_, object))) => object.components.push(placed(tag, self.path)?),
            ("item", _) => self.model.build.push(placed(tag, self.path)?),
            ("model", _) => self.model.unit = unit(&tag.text("unit")),
            ("object", _) => {
                let paint = tag.index("pid").ok().map(|group| (group, [tag.index("pindex").unwrap_or(0); 3]));
                self.objects
                    .push((tag.index("id")?, Object { name: tag.text("name"), paint, ..Object::default() }));
                limits::INSTANCES.check(self.objects.len())?;
            }
            ("texture2d", _) => {
                let wrap = ["tilestyleu", "tilestylev"].map(|name| match tag.text(name).as_str() {
                    "mirror" => Wrap::Mirror,
                    "clamp" | "none" => Wrap::Clamp,
                    _ => Wrap::Repeat,
                });
                let picture =
                    Picture { path: tag.text("path"), wrap, crisp: tag.text("filter") == "nearest" };
                self.model.pictures.insert(tag.index("id")?, picture);
            }
            _ => self.visit_property(tag)?,
        }
        Ok(())
    }

    fn visit_property(&mut self, tag: &Tag) -> Result<(), Cause> {
        let list = |name| tag.text(name).split_whitespace().map(|word| word.parse().unwrap_or(0)).collect();
        let opened = match tag.name() {
            "basematerials" => Group::Materials(Vec::new()),
            "colorgroup" => Group::Colors(Vec::new()),
            "texture2dgroup" => Group::Coordinates { texture: tag.index("texid")?, uvs: Vec::new() },
            "multiproperties" => Group::Layers { groups: list("pids"), entries: Vec::new() },
            name => {
                match (name, self.groups.last_mut().map(|(_, group)| group)) {
                    ("base", Some(Group::Materials(all))) => {
                        all.push((tag.text("name"), color(&tag.text("displaycolor"))))
                    }
                    ("color", Some(Group::Colors(all))) => all.push(color(&tag.text("color"))),
                    ("multi", Some(Group::Layers { entries, .. })) => entries.push(list("pindices")),
                    ("tex2coord", Some(Group::Coordinates { uvs, .. })) => {
                        let [u, v] = tag.numbers(["u", "v"])?;
                        uvs.push(Vec2::new(u as f32, 1.0 - v as f32));
                    }
                    _ => {}
                }
                return Ok(());
            }
        };
        self.groups.push((tag.index("id")?, opened));
        Ok(())
    }
}

impl Object {
    fn add_triangle(&mut self, tag: &Tag) -> Option<()> {
        let values = tag.values(["v1", "v2", "v3", "pid", "p1", "p2", "p3"]);
        let index = |place: usize| values[place].as_ref()?.trim_ascii().parse::<u32>().ok();
        let triangle = [index(0)?, index(1)?, index(2)?];
        if let Some((group, first)) = index(3).or(self.paint.map(|paint| paint.0)).zip(index(4)) {
            self.paints.resize(self.triangles.len(), None);
            self.paints.push(Some((group, [first, index(5).unwrap_or(first), index(6).unwrap_or(first)])));
        }
        self.triangles.push(triangle);
        Some(())
    }
}

fn placed(tag: &Tag, own_path: &str) -> Result<Placed, Cause> {
    let path = tag.text("path");
    let numbers: Option<Vec<_>> =
        tag.text("transform").split_whitespace().map(|word| text::number(word.as_bytes())).collect();
    let transform = match numbers.as_deref() {
        Some([]) => DAffine3::IDENTITY,
        Some(numbers) if numbers.len() == 12 => DAffine3::from_cols_slice(numbers),
        _ => return Err(tag.unreadable()),
    };
    let part = if path.is_empty() { own_path.to_owned() } else { package::key(&path) };
    Ok(Placed { object: (part, tag.index("objectid")?), transform })
}

fn unit(name: &str) -> (&'static str, f64) {
    match name {
        "micron" => ("um", 0.001),
        "centimeter" => ("cm", 10.0),
        "inch" => ("in", 25.4),
        "foot" => ("ft", 304.8),
        "meter" => ("m", 1000.0),
        _ => ("mm", 1.0),
    }
}

/// Reads `#RRGGBB` or `#RRGGBBAA`. Anything else is grey.
fn color(text: &str) -> [u8; 4] {
    let digits = text.trim().trim_start_matches('#');
    match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(rgb)) => (rgb << 8 | 255).to_be_bytes(),
        (8, Ok(rgba)) => rgba.to_be_bytes(),
        _ => [180, 180, 180, 255],
    }
}
