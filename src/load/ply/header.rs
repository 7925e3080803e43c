//! The header of a PLY file, which lays out the rest.

use crate::load::error::{Cause, excerpt};
use crate::load::numbers::NumberType;
use crate::load::{limits, text};
use crate::scene::Up;

/// PLY has no up axis of its own. These programs sign their files, and work with Z up.
const Z_UP_WRITERS: [&str; 3] = ["blender", "cloudcompare", "pdal"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

fn number_type(name: &str) -> Option<NumberType> {
    Some(match name {
        "char" | "int8" => NumberType::I8,
        "uchar" | "uint8" => NumberType::U8,
        "short" | "int16" => NumberType::I16,
        "ushort" | "uint16" => NumberType::U16,
        "int" | "int32" => NumberType::I32,
        "uint" | "uint32" => NumberType::U32,
        "int64" => NumberType::I64,
        "uint64" => NumberType::U64,
        "half" | "float16" => NumberType::F16,
        "float" | "float32" => NumberType::F32,
        "double" | "float64" => NumberType::F64,
        _ => return None,
    })
}

pub(super) const POSITION: [Role; 3] = [Role::X, Role::Y, Role::Z];
pub(super) const NORMAL: [Role; 3] = [Role::NormalX, Role::NormalY, Role::NormalZ];
pub(super) const COLOR: [Role; 3] = [Role::Red, Role::Green, Role::Blue];
pub(super) const UV: [Role; 2] = [Role::U, Role::V];
pub(super) const EDGE: [Role; 2] = [Role::From, Role::To];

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
    /// Any other number of a vertex.
    Field,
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

#[derive(Clone)]
pub(super) struct Property {
    pub name: String,
    pub role: Role,
    pub kind: NumberType,
    /// For a list, the type of its length.
    pub length: Option<NumberType>,
}

impl Property {
    /// Its name for people. CloudCompare puts a prefix before each.
    pub fn label(&self) -> &str {
        self.name.strip_prefix("scalar_").filter(|rest| !rest.is_empty()).unwrap_or(&self.name)
    }
}

#[derive(Clone)]
pub(super) struct PlyElement {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

impl PlyElement {
    pub fn property(&self, role: Role) -> Option<&Property> {
        self.properties.iter().find(|property| property.role == role)
    }

    pub fn named(&self, name: &str) -> Option<usize> {
        self.properties
            .iter()
            .position(|property| property.length.is_none() && property.name.eq_ignore_ascii_case(name))
    }

    pub fn fields(&self) -> impl Iterator<Item = &Property> {
        self.properties.iter().filter(|property| property.role == Role::Field)
    }

    /// Makes a field of each number of a vertex that has no other use, such as a `t` without an `s`.
    fn find_fields(&mut self) {
        let has_harmonics = self.named("f_dc_0").is_some();
        let has_plain_color = self.properties.iter().any(|it| it.role == Role::Red && it.name != "f_dc_0");
        let groups = [&NORMAL[..], &COLOR, &UV].into_iter().filter(|group| self.has(group));
        let used: Vec<_> = groups.flatten().chain(&POSITION).copied().collect();
        for property in self.properties.iter_mut().filter(|property| property.length.is_none()) {
            let is_second_color = has_harmonics && has_plain_color && property.name.starts_with("f_dc_");
            if property.name == "alpha" || is_second_color {
                property.role = Role::Unused;
            } else if !used.contains(&property.role) {
                property.role = Role::Field;
            }
        }
    }

    pub fn has(&self, roles: &[Role]) -> bool {
        roles.iter().all(|&role| self.property(role).is_some())
    }
}

#[derive(Clone)]
pub(super) struct PlyHeader {
    pub encoding: Encoding,
    pub elements: Vec<PlyElement>,
    /// The pictures that MeshLab's comments name.
    pub textures: Vec<String>,
    /// The up axis, if the comments tell it.
    pub up: Option<Up>,
    /// Where the rows begin.
    pub length: usize,
}

impl PlyHeader {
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

        let mut header =
            Self { encoding: Encoding::Text, elements: Vec::new(), textures: Vec::new(), up: None, length };
        for line in text::decode(&bytes[..end]).split(['\n', '\r']) {
            let problem =
                || Cause::Malformed(format!("cannot read {} in the PLY header", excerpt(line.as_bytes())));
            header.add(line).ok_or_else(problem)?;
        }
        for element in header.elements.iter_mut().filter(|element| element.name == "vertex") {
            limits::FIELDS.check(element.properties.len())?;
            element.find_fields();
        }
        Ok(header)
    }

    fn add(&mut self, line: &str) -> Option<()> {
        let lower = line.to_ascii_lowercase();
        let mut property = |name: &str, kind, length: Option<NumberType>| {
            let role = Role::named(name, length.is_some());
            // Fields keep their letter case.
            let words = line.split_whitespace().filter(|_| role == Role::Unused);
            let name = words.skip(2).find(|word| word.eq_ignore_ascii_case(name)).unwrap_or(name);
            let property = Property { name: name.to_owned(), role, kind: number_type(kind)?, length };
            self.elements.last_mut().map(|element| element.properties.push(property))
        };
        match lower.split_whitespace().collect::<Vec<_>>()[..] {
            ["property", "list", length, kind, name, ..] => property(name, kind, Some(number_type(length)?))?,
            ["property", kind, name, ..] => property(name, kind, None)?,
            ["format", "ascii", ..] => self.encoding = Encoding::Text,
            ["format", "binary_little_endian", ..] => self.encoding = Encoding::LittleEndian,
            ["format", "binary_big_endian", ..] => self.encoding = Encoding::BigEndian,
            ["element", name, count, ..] => {
                self.elements.push(PlyElement {
                    name: name.to_owned(),
                    count: count.parse().ok()?,
                    properties: Vec::new(),
                });
            }
            ["comment", keyword @ "texturefile", _, ..] => {
                self.textures.push(line[lower.find(keyword)? + keyword.len()..].trim().to_owned());
            }
            // Nerfstudio says it outright.
            ["comment", "vertical", "axis:", "z"] => self.up = Some(Up::Z),
            ["comment", "vertical", "axis:", "y"] => self.up = Some(Up::Y),
            ["comment" | "obj_info", ..] if Z_UP_WRITERS.iter().any(|it| lower.contains(it)) => {
                _ = self.up.get_or_insert(Up::Z)
            }
            ["format" | "element" | "property", ..] => return None,
            _ => {}
        }
        Some(())
    }
}
