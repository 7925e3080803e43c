//! What slicers keep beside the model: names, plates, filaments, and what each volume is for.

use std::ops::RangeInclusive;

use hashbrown::HashMap;

use super::xml::{self, Next, OpeningTag};
use crate::load::archive::Archive;
use crate::load::error::Cause;
use crate::load::text;

/// Bambu Studio and Orca make each volume a component; PrusaSlicer makes it a range of triangles.
const OBJECT_SETTINGS: [&str; 2] = ["Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"];
const PRINT_SETTINGS: [&str; 2] = ["Metadata/project_settings.config", "Metadata/Slic3r_PE.config"];
/// Slicers too draw black filament a little lighter, so that its shape shows.
const DARKEST: u8 = 56;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Purpose {
    #[default]
    Printed,
    /// Cut out of the rest.
    Negative,
    /// It only steers the slicing.
    Helper,
}

#[derive(Default)]
pub(super) struct Volume {
    pub purpose: Purpose,
    /// From 1, or 0 for that of the object.
    pub filament: u32,
    /// `None` for a component.
    pub triangles: Option<RangeInclusive<usize>>,
}

#[derive(Default)]
pub(super) struct ObjectSettings {
    pub name: Option<String>,
    pub filament: u32,
    /// Components are listed in their order. Their ids may repeat.
    pub volumes: Vec<Volume>,
}

#[derive(Default)]
pub(super) struct Plate {
    pub name: String,
    /// An object's id, and which of its items in the build is meant.
    pub items: Vec<(u32, u32)>,
}

#[derive(Default)]
pub(super) struct Project {
    /// By the ids of the root model.
    pub objects: HashMap<u32, ObjectSettings>,
    pub plates: Vec<Plate>,
    pub filaments: Vec<[u8; 3]>,
    /// The object whose settings are being read; otherwise it is a plate.
    current: Option<u32>,
}

impl Project {
    pub fn read(archive: &mut Archive) -> Result<Self, Cause> {
        let mut project = Self::default();
        for (objects, print) in OBJECT_SETTINGS.into_iter().zip(PRINT_SETTINGS) {
            if archive.has(objects) {
                xml::read(objects, &archive.read(objects)?, archive.progress, |tag| {
                    project.visit(tag).map(|()| Next::Children)
                })?;
            }
            if archive.has(print) && project.filaments.is_empty() {
                project.filaments = filament_colors(&text::decode(&archive.read(print)?));
            }
        }
        Ok(project)
    }

    fn visit(&mut self, tag: &OpeningTag) -> Result<(), Cause> {
        match (tag.name(), self.current.map(|id| self.objects.entry(id).or_default())) {
            ("object", _) => self.current = Some(tag.index("id")?),
            ("plate", _) => {
                self.current = None;
                self.plates.push(Plate::default());
            }
            ("part", Some(object)) => {
                object.volumes.push(Volume { purpose: purpose(&tag.text("subtype")), ..Volume::default() });
            }
            ("volume", Some(object)) => {
                let triangles = Some(tag.index("firstid")? as usize..=tag.index("lastid")? as usize);
                object.volumes.push(Volume { triangles, ..Volume::default() });
            }
            ("metadata", Some(object)) => object.set(&tag.text("key"), &tag.text("value")),
            ("metadata", None) => {
                self.plates
                    .last_mut()
                    .into_iter()
                    .for_each(|plate| plate.set(&tag.text("key"), &tag.text("value")));
            }
            _ => {}
        }
        Ok(())
    }
}

impl ObjectSettings {
    fn set(&mut self, key: &str, value: &str) {
        match (key, self.volumes.last_mut()) {
            ("name", _) => _ = self.name.get_or_insert_with(|| value.to_owned()),
            ("extruder", None) => self.filament = value.parse().unwrap_or(0),
            ("extruder", Some(volume)) => volume.filament = value.parse().unwrap_or(0),
            ("volume_type", Some(volume)) => volume.purpose = purpose(value),
            ("modifier", Some(volume)) if value != "0" && volume.purpose == Purpose::Printed => {
                volume.purpose = Purpose::Helper;
            }
            _ => {}
        }
    }
}

impl Plate {
    fn set(&mut self, key: &str, value: &str) {
        match (key, value.parse(), self.items.last_mut()) {
            ("plater_name", _, _) => self.name = value.to_owned(),
            ("object_id", Ok(id), _) => self.items.push((id, 0)),
            ("instance_id", Ok(number), Some(item)) => item.1 = number,
            _ => {}
        }
    }
}

fn purpose(name: &str) -> Purpose {
    match name {
        "" | "normal_part" | "ModelPart" => Purpose::Printed,
        "negative_part" | "NegativeVolume" => Purpose::Negative,
        _ => Purpose::Helper,
    }
}

/// The settings are JSON, as in `"filament_colour": ["#FF0000", "#0000FF"]`, or lines, as in
/// `; filament_colour = #FF0000;#0000FF`. In those, an extruder's colour wins where it is set.
fn filament_colors(settings: &str) -> Vec<[u8; 3]> {
    let list = |start: &str, end: char| -> Vec<_> {
        let list = settings.split_once(start).and_then(|(_, rest)| rest.split(end).next());
        let color = |entry: &str| {
            let [_, rgb @ ..] =
                u32::from_str_radix(entry.split_once('#')?.1.get(..6)?, 16).ok()?.to_be_bytes();
            Some(rgb.map(|channel| if rgb.iter().all(|&it| it < DARKEST) { DARKEST } else { channel }))
        };
        list.into_iter().flat_map(|list| list.split([',', ';'])).take(256).map(color).collect()
    };
    let extruders = list("; extruder_colour =", '\n');
    let filaments = list("\"filament_colour\"", ']').into_iter().chain(list("; filament_colour =", '\n'));
    filaments
        .enumerate()
        .map_while(|(number, color)| extruders.get(number).copied().flatten().or(color))
        .collect()
}
