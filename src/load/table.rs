//! One row for each format. A file's content decides its format; its name only breaks ties.

use std::fmt;
use std::path::Path;

use super::context::Context;
use super::error::Cause;
use super::foreign;
use super::format::Format;
use super::input::Input;
use super::probe::{self, Probe};
use crate::scene::{Scene, Up};

type Reader = fn(Input, &mut Context) -> Result<Scene, Cause>;

struct FormatRow {
    format: Format,
    name: &'static str,
    /// The extensions by which a folder's models are found.
    extensions: &'static [&'static str],
    /// Whether a file is surely of this format.
    signature: fn(&Probe) -> bool,
    /// Whether it may be, which is asked when no signature fits.
    resembles: fn(&Probe) -> bool,
    /// The up axis and the unit, unless the file states others.
    up: Up,
    unit: Option<&'static str>,
    read: Reader,
}

/// A reader that needs a cargo feature.
macro_rules! feature {
    ($feature:literal, $read:expr) => {{
        #[cfg(feature = $feature)]
        let read: Reader = $read;
        #[cfg(not(feature = $feature))]
        let read: Reader = |_, _| Err(Cause::lacking($feature));
        read
    }};
}

/// Where several rows fit, the first wins.
const TABLE: &[FormatRow] = &[
    FormatRow {
        format: Format::Stl,
        name: "STL",
        extensions: &["stl"],
        signature: |it| super::stl::count_fits(it.bytes, it.length),
        resembles: |it| {
            (it.first_zero().is_some() && it.extension == "stl" && it.first_zip_entry().is_none())
                || it.first_word().starts_with("solid")
                || it.has_line(&["facet"])
        },
        up: Up::Z,
        unit: None,
        read: super::stl::read,
    },
    FormatRow {
        format: Format::Ply,
        name: "PLY",
        extensions: &["ply"],
        signature: |it| it.first_word() == "ply",
        resembles: |_| false,
        up: Up::Y,
        unit: None,
        read: super::ply::read,
    },
    FormatRow {
        format: Format::Collada,
        name: "COLLADA",
        extensions: &["dae"],
        signature: |it| it.xml_root() == "collada",
        resembles: |_| false,
        up: Up::Y,
        unit: Some("m"),
        read: feature!("collada", super::collada::read),
    },
    FormatRow {
        format: Format::Urdf,
        name: "URDF",
        extensions: &["urdf"],
        signature: |it| it.xml_root() == "robot",
        resembles: |_| false,
        up: Up::Z,
        unit: Some("m"),
        read: feature!("urdf", |input, context| super::urdf::read(input, context, self::read)),
    },
    FormatRow {
        format: Format::Fbx,
        name: "FBX",
        extensions: &["fbx"],
        signature: |it| {
            it.text.starts_with("kaydara fbx")
                || it.text.starts_with("; fbx")
                || it.has_line(&["fbxheaderextension:"])
        },
        resembles: |_| false,
        up: Up::Y,
        unit: Some("m"),
        read: feature!("fbx", super::fbx::read),
    },
    FormatRow {
        format: Format::Las,
        name: "LAS",
        extensions: &["las", "laz"],
        signature: |it| it.bytes.starts_with(b"LASF"),
        resembles: |_| false,
        up: Up::Z,
        unit: None,
        read: feature!("las", super::cloud::las::read),
    },
    FormatRow {
        format: Format::E57,
        name: "E57",
        extensions: &["e57"],
        signature: |it| it.bytes.starts_with(b"ASTM-E57"),
        resembles: |_| false,
        up: Up::Z,
        unit: Some("m"),
        read: feature!("e57", super::cloud::e57::read),
    },
    FormatRow {
        format: Format::Npy,
        name: "NumPy",
        extensions: &["npy", "npz"],
        signature: |it| {
            it.bytes.starts_with(b"\x93NUMPY") || it.first_zip_entry().is_some_and(|it| it.ends_with(b".npy"))
        },
        resembles: |_| false,
        up: Up::Z,
        unit: None,
        read: feature!("npy", super::cloud::npy::read),
    },
    FormatRow {
        format: Format::Pcd,
        name: "PCD",
        extensions: &["pcd"],
        signature: |it| it.text.starts_with("# .pcd"),
        resembles: |it| it.has_line(&["fields"]) && it.has_line(&["data"]),
        up: Up::Z,
        unit: None,
        read: feature!("pcd", super::cloud::pcd::read),
    },
    FormatRow {
        format: Format::Off,
        name: "OFF",
        extensions: &["off"],
        signature: |_| false,
        resembles: |it| {
            let keyword =
                it.text.lines().find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
            let after = keyword.trim_start_matches(['s', 't', 'c', 'n', '4']).strip_prefix("off");
            after.is_some_and(|after| !after.starts_with(char::is_alphabetic))
                || (it.extension == "off" && it.is_text())
        },
        up: Up::Y,
        unit: None,
        read: feature!("off", super::off::read),
    },
    FormatRow {
        format: Format::Spz,
        name: "SPZ",
        extensions: &["spz"],
        signature: |it| it.bytes.starts_with(b"NGSP"),
        resembles: |_| false,
        up: Up::Y,
        unit: None,
        read: feature!("splats", super::splats::spz::read),
    },
    FormatRow {
        format: Format::Sog,
        name: "SOG",
        extensions: &["sog"],
        signature: |it| match it.first_zip_entry() {
            Some(name) => name.ends_with(b".webp") || name == b"meta.json",
            None => {
                it.text.starts_with('{') && ["\"means\"", "\"quats\""].iter().all(|key| it.text.contains(key))
            }
        },
        resembles: |_| false,
        up: Up::NegY,
        unit: None,
        read: feature!("splats", super::splats::sog::read),
    },
    FormatRow {
        format: Format::Splat,
        name: "SPLAT",
        extensions: &["splat"],
        signature: |_| false,
        resembles: |it| it.extension == "splat",
        up: Up::NegY,
        unit: None,
        read: feature!("splats", super::splats::plain::read),
    },
    FormatRow {
        format: Format::Gltf,
        name: "glTF",
        extensions: &["gltf", "glb", "vrm"],
        signature: |it| it.bytes.starts_with(b"glTF") || (it.text.starts_with('{') && it.is_text()),
        resembles: |_| false,
        up: Up::Y,
        unit: Some("m"),
        read: feature!("gltf", super::gltf::read),
    },
    FormatRow {
        format: Format::ThreeMf,
        name: "3MF",
        extensions: &["3mf"],
        signature: |_| false,
        resembles: |it| it.bytes.starts_with(b"PK\x03\x04"),
        up: Up::Z,
        unit: Some("mm"),
        read: feature!("3mf", super::three_mf::read),
    },
    FormatRow {
        format: Format::Step,
        name: "STEP",
        extensions: &["step", "stp", "p21"],
        signature: |it| {
            it.text.starts_with("iso-10303-21")
                || (it.text.starts_with("/*") && it.text.contains("iso-10303-21;"))
        },
        resembles: |_| false,
        up: Up::Z,
        unit: Some("mm"),
        read: feature!("step", super::step::read),
    },
    FormatRow {
        format: Format::Obj,
        name: "OBJ",
        extensions: &["obj"],
        signature: |_| false,
        resembles: |it| {
            it.is_text()
                && (it.has_line(&["v", "mtllib"]) && !matches!(&*it.extension, "xyz" | "bin")
                    || it.extension == "obj")
        },
        up: Up::Y,
        unit: None,
        read: super::obj::read,
    },
    FormatRow {
        format: Format::Kitti,
        name: "KITTI",
        extensions: &[],
        signature: |_| false,
        resembles: |it| it.extension == "bin",
        up: Up::Z,
        unit: Some("m"),
        read: feature!("xyz", super::cloud::kitti::read),
    },
    FormatRow {
        format: Format::Xyz,
        name: "XYZ",
        extensions: &["xyz", "xyzn", "xyzrgb", "pts"],
        signature: |_| false,
        resembles: |it| {
            let is_named =
                ["xyz", "xyzn", "xyzrgb", "pts", "csv", "tsv", "txt", "asc"].contains(&&*it.extension);
            it.is_text() && (is_named || super::cloud::text_rows::looks_like_rows(&it.text))
        },
        up: Up::Z,
        unit: None,
        read: feature!("xyz", super::cloud::xyz::read),
    },
];

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(TABLE.iter().find(|row| row.format == *self).map_or("built in", |row| row.name))
    }
}

impl Format {
    /// The format that a file's extension stands for, also before `.gz`.
    pub fn of_path(path: &Path) -> Option<Self> {
        if path.ends_with("meta.json") && path.with_file_name("means_l.webp").exists() {
            return Some(Self::Sog);
        }
        let extension = probe::extension(path);
        TABLE.iter().find(|row| row.extensions.contains(&&*extension)).map(|row| row.format)
    }
}

fn recognize(probe: &Probe) -> Result<&'static FormatRow, Cause> {
    if let Some(row) = TABLE.iter().find(|row| (row.signature)(probe)) {
        Ok(row)
    } else if probe.text.is_empty() && probe.bytes.len() == probe.length {
        Err(Cause::Empty)
    } else if let Some(cause) = foreign::recognize(probe) {
        Err(cause)
    } else {
        let unknown = Cause::Foreign("its content is in no known format");
        TABLE.iter().find(|row| (row.resembles)(probe)).ok_or(unknown)
    }
}

/// Reads a file of any format into a valid scene that is not empty.
pub(super) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let input = input.unpacked(context.progress)?;
    let row = recognize(&Probe::new(context.name, &input.head()?, input.len()))?;
    context.loaded.format = row.format;
    context.loaded.unit = row.unit;
    context.up = row.up;
    let scene = (row.read)(input, context);
    // A reader that was cut short reports whatever it then met.
    context.progress.check()?;
    let scene = Scene { up: context.up, ..scene? };
    scene.validate().map_err(Cause::malformed)?;
    if scene.instances.iter().all(|instance| scene.meshes[instance.mesh].is_empty()) {
        return Err(match (context.loaded.incomplete.first(), context.loaded.counts.triangles) {
            (Some(reason), _) => Cause::Unsupported(format!("nothing to show: {reason}")),
            (None, 0) => Cause::NoGeometry("it has no faces, lines or points"),
            (None, _) => Cause::NoGeometry("none of its triangles has an area"),
        });
    }
    context.recount_points(&scene);
    Ok(scene)
}
