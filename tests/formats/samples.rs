//! Writers of each format. `TRIANGLE` is what their smallest files hold.

use std::io::{Cursor, Write};

use base64::Engine;
use rastty::load::Loaded;
use rastty::scene::Mesh;
use serde_json::{Value, json};

use crate::support::load;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
pub const OBJ: &str = "v 0 0 0\nv 2.0 0 0\nv 0 1 0\nf 1 2 3\n";
pub const STL: &str = "solid part\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2.0 0 0\n\
    vertex 0 1 0\nendloop\nendfacet\nendsolid part\n";
pub const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
    property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n\
    0 0 0\n2.0 0 0\n0 1 0\n3 0 1 2\n";
pub const MESH_3MF: &str = r#"<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="2" y="0" z="0"/>
    <vertex x="0" y="1" z="0"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>"#;

/// Each triangle comes with its two spare bytes.
pub fn binary_stl(header: &[u8], triangles: &[([[f32; 3]; 3], u16)]) -> Vec<u8> {
    let mut file = header.to_vec();
    file.resize(80, b' ');
    file.extend((triangles.len() as u32).to_le_bytes());
    for (corners, spare) in triangles {
        file.extend([0; 12]);
        file.extend(corners.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
        file.extend(spare.to_le_bytes());
    }
    file
}

pub fn stl_of(mesh: &Mesh) -> Vec<u8> {
    let triangles: Vec<_> = mesh.triangles.iter().map(|&it| (mesh.corners(it).map(Into::into), 0)).collect();
    binary_stl(b"", &triangles)
}

pub fn ply_of(mesh: &Mesh) -> Vec<u8> {
    let header = PLY[..PLY.find("0 0 0").unwrap()]
        .replace("ascii", "binary_little_endian")
        .replace("vertex 3", &format!("vertex {}", mesh.positions.len()))
        .replace("face 1", &format!("face {}", mesh.triangles.len()));
    let faces: Vec<_> =
        mesh.triangles.iter().flat_map(|it| [&[3], bytemuck::bytes_of(it)].concat()).collect();
    [header.as_bytes(), bytemuck::cast_slice(&mesh.positions), &faces].concat()
}

pub fn zip(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn model_part(resources: &str, build: &str) -> String {
    format!("<?xml version='1.0'?><model><resources>{resources}</resources><build>{build}</build></model>")
}

/// A package that builds object 1.
pub fn three_mf(resources: &str, others: &[(&str, &[u8])]) -> Vec<u8> {
    let model = model_part(resources, r#"<item objectid="1"/>"#);
    zip(&[&[("3D/3dmodel.model", model.as_bytes())], others].concat())
}

/// A glTF document with one buffer.
pub struct Gltf {
    pub json: Value,
    buffer: Vec<u8>,
}

impl Gltf {
    /// Node 0 has mesh 0, whose one primitive has these positions.
    pub fn of(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.floats("VEC3", positions.as_flattened());
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, shape: &str, component_type: u32, values: &[T]) -> usize {
        let width = if shape == "MAT4" { 16 } else { shape[3..].parse().unwrap_or(1) };
        let (view, count) = (self.view(bytemuck::cast_slice(values)), values.len() / width);
        let accessor =
            json!({ "bufferView": view, "type": shape, "componentType": component_type, "count": count });
        self.push("accessors", accessor)
    }

    pub fn floats(&mut self, shape: &str, values: &[f32]) -> usize {
        self.accessor(shape, 5126, values)
    }

    pub fn bytes(&mut self, shape: &str, values: &[u8]) -> usize {
        self.accessor(shape, 5121, values)
    }

    /// Gives the primitive texture coordinates and a material with this picture.
    pub fn paint(&mut self, picture: &[u8]) {
        self.primitive()["attributes"]["TEXCOORD_0"] = self.floats("VEC2", &[0.0; 6]).into();
        self.primitive()["material"] = 0.into();
        self.json["images"] = json!([{ "bufferView": self.view(picture) }]);
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let [version, total, text, binary] =
            [2, 28 + json.len() + self.buffer.len(), json.len(), self.buffer.len()]
                .map(|n| (n as u32).to_le_bytes());
        [b"glTF", &version[..], &total, &text, b"JSON", &json, &binary, b"BIN\0", &self.buffer].concat()
    }

    /// The document that names its buffer by `uri`, and that buffer.
    pub fn split(&self, uri: &str) -> (String, &[u8]) {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        (json.to_string(), &self.buffer)
    }

    pub fn embedded(&self) -> String {
        let content = base64::prelude::BASE64_STANDARD.encode(&self.buffer);
        self.split(&format!("data:application/octet-stream;base64,{content}")).0
    }

    #[track_caller]
    pub fn load(&self) -> Loaded {
        load("a.glb", self.glb())
    }
}
