//! From the primitives of a COLLADA geometry to meshes.

use glam::{Vec2, Vec3};

use super::document::{ColladaDocument, ElementRef, NumberRows};
use crate::color::{to_byte, to_srgb};
use crate::load::error::Cause;
use crate::load::geometry::{self, MeshBuilder, PolygonCorner};

/// The elements of a mesh that hold primitives.
pub(super) const KINDS: [&str; 7] =
    ["triangles", "polylist", "polygons", "tristrips", "trifans", "lines", "linestrips"];

/// An attribute's values, and where its index stands among those of a corner.
type CornerInput = (NumberRows, usize);

struct CornerInputs {
    position: CornerInput,
    normal: Option<CornerInput>,
    uv: Option<CornerInput>,
    color: Option<CornerInput>,
    /// The indices of a corner.
    stride: usize,
}

impl CornerInputs {
    /// `uv_set` is the set that the material asks for.
    fn of<'a>(
        document: &ColladaDocument<'a>,
        mesh: ElementRef<'a>,
        primitive: ElementRef<'a>,
        uv_set: Option<&str>,
    ) -> Result<Self, Cause> {
        let offset = |input: ElementRef| {
            input.attribute("offset").and_then(|it| it.parse::<u16>().ok()).map_or(0, usize::from)
        };
        // The inputs of `vertices` share the index of the vertex.
        let vertex = primitive
            .all("input")
            .find(|input| input.attribute("semantic") == Some("VERTEX"))
            .map_or(0, offset);
        let shared =
            mesh.find("vertices").into_iter().flat_map(|it| it.all("input")).map(|input| (input, vertex));
        let all: Vec<_> = primitive.all("input").map(|input| (input, offset(input))).chain(shared).collect();
        let find = |semantic, set: Option<&str>| {
            let mut fitting = all.iter().filter(|(input, _)| input.attribute("semantic") == Some(semantic));
            let chosen = fitting
                .clone()
                .find(|(input, _)| set.is_some() && input.attribute("set") == set)
                .or(fitting.next());
            let source = chosen.and_then(|&(input, offset)| {
                Some((document.follow(input, "source", "source").ok()?, offset))
            });
            let input = source
                .map(|(source, offset)| document.numbers(source).map(|numbers| (numbers, offset)))
                .transpose()?;
            Ok::<_, Cause>(input.filter(|(source, _)| source.len() > 0))
        };
        Ok(Self {
            position: find("POSITION", None)?.ok_or_else(|| Cause::malformed("a mesh has no positions"))?,
            normal: find("NORMAL", None)?,
            uv: find("TEXCOORD", uv_set)?,
            color: find("COLOR", None)?,
            stride: all.iter().map(|input| input.1).max().unwrap_or(0) + 1,
        })
    }

    fn corner(&self, indices: &[u32], is_linear: bool) -> Option<PolygonCorner> {
        fn get<const N: usize>((source, offset): &CornerInput, indices: &[u32]) -> Option<[f32; N]> {
            source.get(indices[*offset] as usize)
        }
        let color =
            |[r, g, b]: [f32; 3]| [r, g, b, 1.0].map(|it| to_byte(if is_linear { to_srgb(it) } else { it }));
        Some(PolygonCorner {
            point: indices[self.position.1],
            position: get(&self.position, indices)?.into(),
            normal: self.normal.as_ref().map(|input| get(input, indices).map_or(Vec3::ZERO, Vec3::from)),
            uv: self.uv.as_ref().map(|input| get(input, indices).map_or(Vec2::ZERO, Vec2::from)),
            color: self.color.as_ref().map(|input| color(get(input, indices).unwrap_or([1.0; 3]))),
        })
    }
}

pub(super) fn read<'a>(
    document: &ColladaDocument<'a>,
    mesh: ElementRef<'a>,
    primitive: ElementRef<'a>,
    uv_set: Option<&str>,
) -> Result<MeshBuilder, Cause> {
    let mut builder = MeshBuilder::default();
    if primitive.descendants().all(|it| it.name != "p" || it.text().is_empty()) {
        return Ok(builder);
    }
    let inputs = CornerInputs::of(document, mesh, primitive, uv_set)?;
    let vertices_of = |list: ElementRef, builder: &mut MeshBuilder| -> Result<Vec<u32>, Cause> {
        let indices = document.indices(Some(list))?;
        let vertex = |indices| Some(builder.vertex(&inputs.corner(indices, document.is_linear)?));
        let vertices: Option<_> = indices.chunks_exact(inputs.stride).map(vertex).collect();
        vertices.ok_or_else(|| Cause::malformed("a primitive refers to a vertex that its mesh does not have"))
    };
    for list in primitive.all("p") {
        let vertices = vertices_of(list, &mut builder)?;
        let mut add = |polygon: &[u32]| builder.polygon(polygon);
        match &*primitive.name {
            "triangles" => vertices.chunks_exact(3).try_for_each(add),
            "lines" => vertices.chunks_exact(2).try_for_each(add),
            "linestrips" => vertices.windows(2).try_for_each(add),
            "tristrips" => geometry::strip(&vertices).try_for_each(|triangle| add(&triangle)),
            "trifans" => {
                vertices.windows(2).skip(1).try_for_each(|pair| add(&[vertices[0], pair[0], pair[1]]))
            }
            "polylist" => {
                let mut rest = &vertices[..];
                let short = || Cause::malformed("a polylist has fewer corners than it states");
                let counts = document.indices(primitive.find("vcount"))?;
                counts
                    .into_iter()
                    .try_for_each(|count| add(rest.split_off(..count as usize).ok_or_else(short)?))
            }
            _ => add(&vertices),
        }?;
    }
    for pierced in primitive.all("ph") {
        let rings = pierced.all("p").chain(pierced.all("h")).map(|list| vertices_of(list, &mut builder));
        let rings: Vec<_> = rings.collect::<Result<_, _>>()?;
        builder.polygon_with_holes(&rings)?;
    }
    Ok(builder)
}
