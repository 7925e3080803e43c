//! The header of a PLY file, which lays out the rest.

use crate::load::error::excerpt;
use crate::load::{Cause, format};

/// PLY has no up axis of its own. These programs sign their files, and work with Z up.
const Z_UP_WRITERS: [&str; 3] = ["blender", "cloudcompare", "pdal"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// A type of number.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    F32,
    F64,
}

impl Kind {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "int64" | "uint64" => Self::I64,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }
}

/// What a property means. It is also its place in a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    X,
    Y,
    Z,
    NormalX,
    NormalY,
    NormalZ,
    Red,
    Green,
    Blue,
    U,
    V,
    From,
    To,
    TextureNumber,
    Corners,
    CornerUvs,
    Unused,
}

impl Role {
    fn named(name: &str, is_list: bool) -> Self {
        match (name.trim_start_matches("diffuse_"), is_list) {
            ("x", false) => Self::X,
            ("y", false) => Self::Y,
            ("z", false) => Self::Z,
            ("nx" | "normal_x", false) => Self::NormalX,
            ("ny" | "normal_y", false) => Self::NormalY,
            ("nz" | "normal_z", false) => Self::NormalZ,
            ("red" | "r" | "f_dc_0", false) => Self::Red,
            ("green" | "g" | "f_dc_1", false) => Self::Green,
            ("blue" | "b" | "f_dc_2", false) => Self::Blue,
            ("s" | "u" | "texture_u" | "texture_s", false) => Self::U,
            ("t" | "v" | "texture_v" | "texture_t", false) => Self::V,
            ("vertex1", false) => Self::From,
            ("vertex2", false) => Self::To,
            ("texnumber", false) => Self::TextureNumber,
            ("vertex_indices" | "vertex_index", true) => Self::Corners,
            ("texcoord", true) => Self::CornerUvs,
            _ => Self::Unused,
        }
    }
}

pub(super) struct Property {
    pub name: String,
    pub role: Role,
    pub kind: Kind,
    /// For a list, the type of its length.
    pub length: Option<Kind>,
}

pub(super) struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

impl Element {
    pub fn property(&self, role: Role) -> Option<&Property> {
        self.properties.iter().find(|property| property.role == role)
    }

    pub fn has(&self, roles: &[Role]) -> bool {
        roles.iter().all(|&role| self.property(role).is_some())
    }
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The pictures that MeshLab's comments name.
    pub textures: Vec<String>,
    /// The comments name a program in which Z is up.
    pub is_z_up: bool,
    /// Where the rows begin.
    pub length: usize,
}

impl Header {
    pub fn parse(bytes: &[u8]) -> Result<Self, Cause> {
        const END: &[u8] = b"end_header";
        let starts_line = |&at: &usize| {
            matches!(bytes[..at].iter().rfind(|byte| !b" \t".contains(byte)), Some(b'\n' | b'\r'))
        };
        let end = memchr::memmem::find_iter(bytes, END).find(starts_line);
        let end = end.ok_or_else(|| Cause::Truncated("the PLY header has no end".into()))?;

        let mut length = end + END.len();
        length += bytes[length..].iter().take_while(|byte| b" \t".contains(byte)).count();
        // Binary rows may begin with a line feed, so one is taken after CR only if the header uses them.
        let crlf = bytes[length..].starts_with(b"\r\n") && bytes[..end].contains(&b'\n');
        length = bytes.len().min(length + 1 + usize::from(crlf));

        let mut header = Self {
            encoding: Encoding::Text,
            elements: Vec::new(),
            textures: Vec::new(),
            is_z_up: false,
            length,
        };
        for line in format::text(&bytes[..end]).split(['\n', '\r']) {
            let problem =
                || Cause::Malformed(format!("cannot read {} in the PLY header", excerpt(line.as_bytes())));
            header.add(line).ok_or_else(problem)?;
        }
        Ok(header)
    }

    fn add(&mut self, line: &str) -> Option<()> {
        let lower = line.to_ascii_lowercase();
        let mut property = |name: &str, kind, length: Option<Kind>| {
            let role = Role::named(name, length.is_some());
            let property = Property { name: name.to_owned(), role, kind: Kind::named(kind)?, length };
            self.elements.last_mut().map(|element| element.properties.push(property))
        };
        match lower.split_whitespace().collect::<Vec<_>>()[..] {
            ["property", "list", length, kind, name, ..] => property(name, kind, Some(Kind::named(length)?))?,
            ["property", kind, name, ..] => property(name, kind, None)?,
            ["format", "ascii", ..] => self.encoding = Encoding::Text,
            ["format", "binary_little_endian", ..] => self.encoding = Encoding::LittleEndian,
            ["format", "binary_big_endian", ..] => self.encoding = Encoding::BigEndian,
            ["element", name, count, ..] => {
                self.elements.push(Element {
                    name: name.to_owned(),
                    count: count.parse().ok()?,
                    properties: Vec::new(),
                });
            }
            ["comment", keyword @ "texturefile", _, ..] => {
                self.textures.push(line[lower.find(keyword)? + keyword.len()..].trim().to_owned());
            }
            ["comment" | "obj_info", ..] => self.is_z_up |= Z_UP_WRITERS.iter().any(|it| lower.contains(it)),
            ["format" | "element" | "property", ..] => return None,
            _ => {}
        }
        Some(())
    }
}
