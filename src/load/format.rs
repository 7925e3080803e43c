//! Telling what a file is. Its content decides; its name only breaks ties.

use std::fmt;
use std::path::Path;

use super::Cause;

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ, with MTL.
    Obj,
    /// STL, text or binary.
    Stl,
    /// The Stanford polygon format, text or binary.
    Ply,
    /// glTF 2, as JSON or GLB.
    Gltf,
    /// The 3D Manufacturing Format.
    ThreeMf,
    /// No file: a model that the library makes itself.
    BuiltIn,
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Obj => "OBJ",
            Self::Stl => "STL",
            Self::Ply => "PLY",
            Self::Gltf => "glTF",
            Self::ThreeMf => "3MF",
            Self::BuiltIn => "built in",
        })
    }
}

/// How files that are taken for models begin, in lower case, and what they are.
const FOREIGN: [(&str, &str); 16] = [
    ("<!doctype html", "it is a web page; download the file itself"),
    ("<html", "it is a web page; download the file itself"),
    ("version https://git-lfs", "it is a Git LFS pointer; `git lfs pull` fetches the file"),
    ("lasf", "it is a LAS point cloud; convert it to PLY"),
    ("pxr-usdc", "it is USD; export it as glTF"),
    ("#usda", "it is USD; export it as glTF"),
    ("<", "it is XML or a web page"),
    ("kaydara fbx", "it is FBX; export it as glTF"),
    ("; fbx", "it is FBX; export it as glTF"),
    ("blender-v", "it is a Blender project; export it as glTF"),
    ("iso-10303", "it is STEP; export it as STL or 3MF"),
    ("newmtl", "it is a material library; open the OBJ beside it"),
    ("%pdf", "it is a PDF document"),
    ("\u{fffd}png", "it is a PNG image"),
    ("rar!", "it is a RAR archive; unpack it first"),
    ("7z\u{fffd}", "it is a 7z archive; unpack it first"),
];

impl Format {
    /// The format that a file's extension stands for, also before `.gz`.
    pub fn of_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?.1 {
            "obj" => Some(Self::Obj),
            "stl" => Some(Self::Stl),
            "ply" => Some(Self::Ply),
            "gltf" | "glb" | "vrm" => Some(Self::Gltf),
            "3mf" => Some(Self::ThreeMf),
            _ => None,
        }
    }

    /// `bytes` is the start of a file of this `length`.
    pub(super) fn detect(name: &Path, bytes: &[u8], length: usize) -> Result<Self, Cause> {
        if fits_binary_stl(bytes, length) {
            return Ok(Self::Stl);
        }
        let head = text(bytes).trim_start().to_ascii_lowercase();
        let first_word = head.split_ascii_whitespace().next().unwrap_or_default();
        let named = Self::of_path(name);
        let first_zero = head.chars().take(1024).position(|c| c == '\0');
        // Some writers end a text with a string's terminator.
        let binary = first_zero.is_some_and(|place| place + 1 < bytes.len());
        let has_line = |start: &[&str]| {
            let mut first_words = head.split(['\n', '\r']).filter_map(|line| line.split_whitespace().next());
            first_words.any(|word| start.contains(&word))
        };

        if head.is_empty() && bytes.len() == length {
            Err(Cause::Empty)
        } else if first_word == "ply" {
            Ok(Self::Ply)
        } else if bytes.starts_with(b"PK\x03\x04") {
            Ok(Self::ThreeMf)
        } else if bytes.starts_with(b"glTF") || (head.starts_with('{') && !binary) {
            Ok(Self::Gltf)
        } else if let Some((_, what)) = FOREIGN.iter().find(|(start, _)| head.starts_with(start)) {
            Err(Cause::Foreign(what))
        } else if (first_zero.is_some() && named == Some(Self::Stl))
            || first_word.starts_with("solid")
            || has_line(&["facet"])
        {
            Ok(Self::Stl)
        } else if !binary && (has_line(&["v", "mtllib"]) || named == Some(Self::Obj)) {
            Ok(Self::Obj)
        } else {
            Err(Cause::Foreign("its content is not OBJ, STL, PLY, glTF or 3MF"))
        }
    }
}

/// The number of triangles, if the bytes are the start of a binary STL.
pub(super) fn stl_count(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(80..)?.first_chunk()?) as usize)
}

/// The header of a binary STL may say anything at all, but its count fits the file's length.
pub(super) fn fits_binary_stl(bytes: &[u8], length: usize) -> bool {
    stl_count(bytes)
        .is_some_and(|count| count > 0 && (count..count.saturating_add(3)).contains(&((length - 84) / 50)))
}

/// Bytes as text: UTF-8, or what a byte order mark says.
pub(super) fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
