//! One model part of a 3MF file, as it is written.

use glam::{DAffine3, Vec2};
use hashbrown::HashMap;

use super::runs::{self, TagRun};
use super::triangles::{Paint, Triangles};
use super::xml::{self, Next, OpeningTag};
use crate::load::archive::{self, Archive};
use crate::load::error::Cause;
use crate::load::geometry::Positions;
use crate::load::{limits, text};
use crate::scene::Wrap;

/// Parts of the addresses of the namespaces whose elements are read.
const READ: [&str; 2] = ["/3dmanufacturing/core/", "/3dmanufacturing/material/"];
/// The same for extensions that add no shape, or whose shapes are noted where they stand.
const HARMLESS: [&str; 5] =
    ["/production/", "/slice/", "/trianglesets/", "/beamlattice/", "/booleanoperations/"];
/// The settings by which Cura marks a mesh that only steers the slicing.
const CURA_HELPERS: [&str; 4] = ["anti_overhang_mesh", "cutting_mesh", "infill_mesh", "support_mesh"];

/// An object in some part of the package: the part's [`archive::key`], and the object's id.
pub(super) type Address = (String, u32);

/// An object put somewhere, by the build or by another object.
pub(super) struct PlacedObject {
    pub object: Address,
    pub transform: DAffine3,
}

#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    pub positions: Positions,
    pub triangles: Triangles,
    /// For the triangles that have none of their own.
    pub paint: Option<Paint>,
    pub components: Vec<PlacedObject>,
    /// It only steers the slicing.
    pub is_helper: bool,
    /// What it has that cannot be read.
    pub left_out: Option<&'static str>,
}

/// A list of the properties that triangles can have.
pub(super) enum PropertyGroup {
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
pub(super) struct ModelPart {
    /// The unit's symbol and its length in millimetres.
    pub unit: (&'static str, f64),
    pub objects: HashMap<u32, Object>,
    pub groups: HashMap<u32, PropertyGroup>,
    pub pictures: HashMap<u32, Picture>,
    pub build: Vec<PlacedObject>,
    /// The addresses of the extensions that it requires in vain.
    pub unknown_extensions: Vec<String>,
}

impl ModelPart {
    /// What a slicer has painted on triangles is read only `with_filaments`.
    pub fn read(archive: &mut Archive, path: &str, with_filaments: bool) -> Result<Self, Cause> {
        let (text, runs) = runs::extract(archive, path, with_filaments)?;
        let mut reader = ModelReader {
            path,
            runs,
            with_filaments,
            model: Self { unit: unit(""), ..Self::default() },
            objects: Vec::new(),
            groups: Vec::new(),
            namespaces: HashMap::new(),
        };
        xml::read(path, &text, archive.progress, |tag| reader.visit(tag))?;
        let ModelReader { model, objects, groups, .. } = reader;
        Ok(Self { objects: objects.into_iter().collect(), groups: groups.into_iter().collect(), ..model })
    }
}

/// Tags add to the object or the group that was opened last.
struct ModelReader<'a> {
    path: &'a str,
    runs: Vec<Vec<TagRun>>,
    with_filaments: bool,
    model: ModelPart,
    objects: Vec<(u32, Object)>,
    groups: Vec<(u32, PropertyGroup)>,
    /// The address of each prefix.
    namespaces: HashMap<String, String>,
}

impl ModelReader<'_> {
    fn visit(&mut self, tag: &OpeningTag) -> Result<Next, Cause> {
        for (name, address) in tag.attributes() {
            if let Some(prefix) = name.strip_prefix(b"xmlns:").filter(|_| tag.name() == "model") {
                self.namespaces.insert(text::decode(prefix).into(), text::decode(address).into());
            }
        }
        let own = tag.attributes().find(|&(name, _)| name == b"xmlns" && tag.name() != "model");
        let address = own
            .map(|(_, address)| text::decode(address))
            .or(self.namespaces.get(tag.prefix()).map(Into::into));
        if address.is_some_and(|address| !READ.iter().any(|part| address.contains(part))) {
            return self.visit_foreign(tag);
        }
        match (tag.name(), self.objects.last_mut()) {
            ("run", Some((_, object))) => {
                let run = tag.index("number").ok().and_then(|number| self.runs.get_mut(number as usize));
                run.into_iter().for_each(|run| object.append(std::mem::take(run)));
            }
            (name @ ("vertex" | "triangle"), Some((_, object))) => {
                let mut run = TagRun::default();
                let added = if name == "vertex" {
                    run.add_vertex(tag.attributes())
                } else {
                    run.triangles.add([None; 3], tag.attributes(), self.with_filaments)
                };
                added.ok_or_else(|| tag.unreadable())?;
                object.append(vec![run]);
            }
            ("metadata", Some((_, object))) => {
                let is_mark = CURA_HELPERS.contains(&tag.text("name").trim_start_matches("cura:"));
                object.is_helper |= is_mark && tag.content().eq_ignore_ascii_case(b"true");
            }
            ("component", Some((_, object))) => object.components.push(placed(tag, self.path)?),
            ("item", _) => self.model.build.push(placed(tag, self.path)?),
            ("model", _) => {
                self.model.unit = unit(&tag.text("unit"));
                let required = tag.text("requiredextensions");
                let addresses = required.split_whitespace().filter_map(|prefix| self.namespaces.get(prefix));
                let is_known =
                    |address: &str| READ.iter().chain(&HARMLESS).any(|part| address.contains(part));
                self.model.unknown_extensions =
                    addresses.filter(|it| !is_known(it)).take(8).cloned().collect();
            }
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
        Ok(Next::Children)
    }

    /// An extension may use the core's names for other things, so nothing inside it is read.
    fn visit_foreign(&mut self, tag: &OpeningTag) -> Result<Next, Cause> {
        match (tag.name(), self.objects.last_mut()) {
            ("beamlattice", Some((_, object))) => object.left_out = Some("beam lattice"),
            ("displacementmesh", Some((_, object))) => object.left_out = Some("displaced mesh"),
            ("levelset", Some((_, object))) => object.left_out = Some("level set"),
            ("booleanshape", Some((_, object))) => {
                object.left_out = Some("Boolean operation");
                object.components.push(placed(tag, self.path)?);
            }
            _ => {}
        }
        Ok(Next::Sibling)
    }

    fn visit_property(&mut self, tag: &OpeningTag) -> Result<(), Cause> {
        let list = |name| tag.text(name).split_whitespace().map(|word| word.parse().unwrap_or(0)).collect();
        let opened = match tag.name() {
            "basematerials" => PropertyGroup::Materials(Vec::new()),
            "colorgroup" => PropertyGroup::Colors(Vec::new()),
            "texture2dgroup" => PropertyGroup::Coordinates { texture: tag.index("texid")?, uvs: Vec::new() },
            "multiproperties" => PropertyGroup::Layers { groups: list("pids"), entries: Vec::new() },
            name => {
                match (name, self.groups.last_mut().map(|(_, group)| group)) {
                    ("base", Some(PropertyGroup::Materials(all))) => {
                        all.push((tag.text("name"), color(&tag.text("displaycolor"))))
                    }
                    ("color", Some(PropertyGroup::Colors(all))) => all.push(color(&tag.text("color"))),
                    ("multi", Some(PropertyGroup::Layers { entries, .. })) => entries.push(list("pindices")),
                    ("tex2coord", Some(PropertyGroup::Coordinates { uvs, .. })) => {
                        let [u, v] = tag.attributes().numbers(*b"uv").ok_or_else(|| tag.unreadable())?;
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
    fn append(&mut self, runs: Vec<TagRun>) {
        self.positions.reserve(runs.iter().map(|run| run.positions.len()).sum());
        self.triangles.corners.reserve(runs.iter().map(|run| run.triangles.corners.len()).sum());
        for run in runs {
            self.positions.append(run.positions);
            self.triangles.append(run.triangles, self.paint.map(|paint| paint.0));
        }
    }
}

fn placed(tag: &OpeningTag, own_path: &str) -> Result<PlacedObject, Cause> {
    let path = tag.text("path");
    let numbers: Option<Vec<_>> =
        tag.text("transform").split_whitespace().map(|word| text::number(word.as_bytes())).collect();
    let transform = match numbers.as_deref() {
        Some([]) => DAffine3::IDENTITY,
        Some(numbers) if numbers.len() == 12 => DAffine3::from_cols_slice(numbers),
        _ => return Err(tag.unreadable()),
    };
    let part = if path.is_empty() { own_path.to_owned() } else { archive::key(&path) };
    Ok(PlacedObject { object: (part, tag.index("objectid")?), transform })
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
