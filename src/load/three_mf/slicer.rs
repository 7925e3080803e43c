//! What slicers keep beside the model: names, and which volumes only steer the slicing.

use std::ops::RangeInclusive;

use hashbrown::{HashMap, HashSet};

use super::package::Package;
use crate::load::Cause;

/// Bambu Studio and Orca make each volume a component; PrusaSlicer makes it a range of triangles.
const SETTINGS: [&str; 2] = ["Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"];

/// All ids are those of objects in the root model.
#[derive(Default)]
pub(super) struct Project {
    pub names: HashMap<u32, String>,
    /// Objects and the places among their components that are not printed.
    pub helper_components: HashSet<(u32, usize)>,
    /// The triangles of each object that are not printed.
    pub helper_triangles: HashMap<u32, Vec<RangeInclusive<usize>>>,
}

impl Project {
    pub fn read(package: &mut Package) -> Result<Self, Cause> {
        let mut project = Self::default();
        for path in SETTINGS {
            if package.has(path) {
                project.add(package, path)?;
            }
        }
        Ok(project)
    }

    fn add(&mut self, package: &mut Package, path: &str) -> Result<(), Cause> {
        let (mut object, mut parts, mut volume) = (0, 0, None);
        package.read_xml(path, |tag| {
            match tag.name() {
                "object" => (object, parts, volume) = (tag.index("id")?, 0, None),
                "part" => {
                    // Parts are listed in the order of the components. Their ids may repeat.
                    if !matches!(tag.text("subtype").as_str(), "" | "normal_part") {
                        self.helper_components.insert((object, parts));
                    }
                    parts += 1;
                }
                "volume" => volume = Some(tag.index("firstid")? as usize..=tag.index("lastid")? as usize),
                "metadata" => match (tag.text("key").as_str(), tag.text("value").as_str()) {
                    ("name", name) => _ = self.names.entry(object).or_insert_with(|| name.to_owned()),
                    ("volume_type", "ModelPart") | ("modifier", "0") => {}
                    ("volume_type" | "modifier", _) => {
                        self.helper_triangles.entry(object).or_default().extend(volume.take())
                    }
                    _ => {}
                },
                _ => {}
            }
            Ok(())
        })
    }
}
