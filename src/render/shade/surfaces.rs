//! A batch of visible samples, and all that can be asked about them.
//!
//! Each value is worked out for the whole batch when it is first asked for. So shaders may ask in any
//! order, and what none of them asks for costs nothing.

use std::cell::{Cell, Ref, RefCell};
use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};

use super::barycentrics::PlacedGeometry;
use super::batch::Source;
use super::context::ShadingContext;
use super::interpolate::{Interpolator, Tangents};
use super::neighbours::Neighbours;
use super::normal_map;
use super::spans::{SPAN_GROUPS, SpanTable, Spans};
use super::texture::{self, Footprint};
use super::values::{
    BATCH, Barycentrics, Corners, Derivatives, Exposure, Fragments, Normals, Rgba, Uvs, eye_directions,
};
use crate::render::geometry::draws::Draw;
use crate::render::model::Posed;
use crate::render::prepare::primitive::Primitive;
use crate::render::prepare::textures::Map;
use crate::render::simd::{WIDE, Wide, Wide3, dispatch};
use crate::scene::{Material, Texture};

/// What stands in for materials in the debug views.
static PLAIN: LazyLock<Material> = LazyLock::new(|| Material {
    color: Vec4::new(0.5, 0.5, 0.5, 1.0),
    specular: Vec3::splat(0.1),
    ..Material::default()
});

/// One value for each group of a batch, and the number of the batch that they are of.
#[derive(Default)]
struct Cached<T> {
    values: RefCell<[T; BATCH]>,
    batch: Cell<u64>,
}

/// A batch's spans, and where their ends lie in their primitives.
#[derive(Default)]
struct Located {
    /// The batch that they are of, and whether it has derivatives.
    state: (u64, bool),
    spans: Spans,
    corners: [Corners; SPAN_GROUPS],
    barycentrics: [Barycentrics; SPAN_GROUPS],
    derivatives: [Derivatives; SPAN_GROUPS],
    table: SpanTable,
}

/// One thread's room for the values of a batch.
#[derive(Default)]
pub struct SurfaceCache {
    batch: u64,
    located: RefCell<Located>,
    weights: Cached<Wide3>,
    sides: Cached<Wide>,
    face_normals: Cached<Normals>,
    normals: Cached<Normals>,
    exposure: Cached<Exposure>,
    /// For when nothing takes any light away. It is never written.
    full_exposure: Cached<Exposure>,
    eye_directions: Cached<Wide3>,
    irradiance: Cached<Wide3>,
    vertex_colors: Cached<Rgba>,
    uvs: [Cached<Uvs>; 2],
    footprints: RefCell<[Footprint; BATCH]>,
    maps: [Cached<Rgba>; Map::ALL.len()],
    tangents: Cached<Rgba>,
    mapped_normals: Cached<Normals>,
}

/// Up to 256 visible samples of one mesh, which a [`Shader`](crate::Shader) is to colour.
pub struct Surfaces<'a> {
    pub(in crate::render) context: &'a ShadingContext<'a>,
    pub(in crate::render) fragments: &'a [Fragments],
    pub(in crate::render) source: Source<'a>,
    pub(in crate::render) material: &'a Material,
    /// The side of the square of samples that a lane stands for.
    rate: i32,
    /// `None` on a cap and on the ground.
    mesh: Option<(PlacedGeometry<'a>, Posed<'a>)>,
    has_maps: bool,
    cache: &'a SurfaceCache,
    /// The layout that the cache's footprints are for, and the finest level that they wanted.
    addressed: Cell<Option<(Layout, u8)>>,
}

/// A texture without its image, and its mipmap's size and first level.
type Layout = (Texture, [usize; 2], usize);

impl<'a> Surfaces<'a> {
    pub(in crate::render) fn new(
        context: &'a ShadingContext<'a>,
        (source, fragments): (Source<'a>, &'a [Fragments]),
        rate: i32,
        cache: &'a mut SurfaceCache,
    ) -> Self {
        cache.batch += 1;
        let draw = if let Source::Mesh(draw) = source { Some(draw) } else { None };
        let mesh = draw.map(|draw| {
            let posed = context.model.posed(draw.instance);
            (PlacedGeometry { geometry: posed.geometry(draw.part), draw, view: context.view }, posed)
        });
        let material = draw
            .and_then(|draw| draw.material)
            .map_or(&*PLAIN, |number| &context.model.scene().materials[number]);
        let has_maps = context.options.textures
            && mesh.is_some_and(|(_, posed)| posed.mesh.uvs.iter().any(|set| !set.is_empty()))
            && material.textures().next().is_some();
        Self { context, fragments, source, material, rate, mesh, has_maps, cache, addressed: Cell::new(None) }
    }

    /// The material of the mesh.
    pub fn material(&self) -> &Material {
        self.material
    }

    /// Index into the scene's instances.
    pub fn instance(&self) -> Option<usize> {
        self.draw().map(|draw| draw.instance)
    }

    /// Index into the scene's objects.
    pub fn object(&self) -> Option<usize> {
        self.draw().map(|draw| draw.object)
    }

    pub(super) fn draw(&self) -> Option<&'a Draw> {
        self.mesh.map(|(placed, _)| placed.draw)
    }

    pub(super) fn has_area(&self) -> bool {
        self.draw().is_none_or(|draw| draw.primitive.is_surface())
    }

    /// Whether lighting means anything here. A scan's colours have their light in them already.
    pub(super) fn takes_light(&self) -> bool {
        self.mesh.is_none_or(|(placed, posed)| match placed.draw.primitive {
            Primitive::Triangle => true,
            Primitive::Line | Primitive::Splat => false,
            Primitive::Point => !posed.normals.is_empty() && posed.mesh.colors.is_empty(),
        })
    }

    pub(super) fn neighbours(&self) -> Option<Neighbours<'a>> {
        Some(Neighbours::new(self.context.visibility?, self.context.view, self.rate))
    }

    fn cached<T>(&self, cached: &'a Cached<T>, fill: impl FnOnce(&mut [T])) -> Ref<'a, [T]> {
        let len = self.fragments.len();
        if cached.batch.replace(self.cache.batch) != self.cache.batch {
            fill(&mut cached.values.borrow_mut()[..len]);
        }
        Ref::map(cached.values.borrow(), |values| &values[..len])
    }

    /// Hands `work` what it takes to interpolate an attribute. Does nothing on a cap or on the ground.
    fn interpolate(&self, needs_derivatives: bool, work: impl FnOnce(Interpolator, &[Derivatives])) {
        let Some((placed, _)) = &self.mesh else { return };
        let located = &mut *self.cache.located.borrow_mut();
        // Maps will want the derivatives, which come cheaply now.
        self.locate(placed, located, needs_derivatives || self.has_maps);
        let Located { spans, corners, barycentrics, derivatives, table, .. } = located;
        work(
            Interpolator { placed, spans, corners: &corners[..spans.ends().len()], barycentrics, table },
            derivatives,
        );
    }

    fn locate(&self, placed: &PlacedGeometry, located: &mut Located, needs_derivatives: bool) {
        let Located { state, spans, corners, barycentrics, derivatives, table } = located;
        if state.0 != self.cache.batch {
            dispatch!(self.context.simd, simd => spans.find(simd, self.fragments, self.rate, placed.view, table));
            dispatch!(self.context.simd, simd => placed.corners(simd, spans.ends(), corners));
        } else if state.1 || !needs_derivatives {
            return;
        }
        *state = (self.cache.batch, needs_derivatives);
        let groups = spans.ends().len();
        let (out, derivatives) =
            (&mut barycentrics[..groups], needs_derivatives.then_some(&mut derivatives[..groups]));
        dispatch!(self.context.simd, simd => placed.barycentrics(simd, spans.ends(), corners, out, derivatives));
    }

    /// The unit vectors to the eye.
    pub(super) fn eye_directions(&self) -> Ref<'a, [Wide3]> {
        self.cached(&self.cache.eye_directions, |out| {
            dispatch!(self.context.simd, simd => eye_directions(simd, self.fragments, self.context.view, out));
        })
    }

    /// The light from all around that falls on them, by their mapped normals.
    pub(super) fn irradiance(&self) -> Ref<'a, [Wide3]> {
        self.cached(&self.cache.irradiance, |out| {
            dispatch!(self.context.simd, simd => self.context.lights.irradiance(simd, &self.mapped_normals(), out));
        })
    }

    /// The weights of the second and the third corner, and a number that is negative on a triangle's back.
    pub(super) fn weights(&self) -> Ref<'a, [Wide3]> {
        self.cached(&self.cache.weights, |out| {
            out.fill(Wide3::default());
            self.interpolate(false, |mut it, _| dispatch!(self.context.simd, simd => it.weights(simd, out)));
        })
    }

    /// Of the triangles themselves.
    pub(super) fn face_normals(&self) -> Ref<'a, [Normals]> {
        self.cached(&self.cache.face_normals, |out| match self.source {
            Source::Mesh(_) => self.interpolate(
                false,
                |mut it, _| dispatch!(self.context.simd, simd => it.face_normals(simd, out)),
            ),
            Source::Cap => out.fill(Normals::all(self.context.cap.0)),
            Source::Ground => out.fill(Normals::all(self.context.lights.up)),
        })
    }

    /// Empty if the triangles' own normals are to be used.
    fn vertex_normals(&self) -> &'a [Vec3] {
        let is_flat = self.context.options.flat && self.has_area();
        self.mesh.filter(|_| !is_flat).map_or(&[], |(_, posed)| posed.normals)
    }

    /// Blended from the vertices, where they have normals.
    pub(super) fn normals(&self) -> Ref<'a, [Normals]> {
        let attribute @ [_, ..] = self.vertex_normals() else { return self.face_normals() };
        self.cached(&self.cache.normals, |out| {
            self.interpolate(
                false,
                |mut it, _| dispatch!(self.context.simd, simd => it.normals(simd, attribute, out)),
            );
        })
    }

    /// Negative where those were turned, to lie on the side that is seen.
    pub(super) fn sides(&self) -> Ref<'a, [Wide]> {
        self.cached(&self.cache.sides, |out| {
            out.fill(Wide([1.0; WIDE]));
            self.interpolate(
                false,
                |mut it, _| dispatch!(self.context.simd, simd => it.sides(simd, self.vertex_normals(), out)),
            );
        })
    }

    /// The normals, tilted by the material's normal map.
    pub(super) fn mapped_normals(&self) -> Ref<'a, [Normals]> {
        let texels = if self.context.options.flat { None } else { self.map(Map::Normal) };
        let Some(texels) = texels else { return self.normals() };
        self.cached(&self.cache.mapped_normals, |out| {
            let frame = (&*self.normals(), &*self.tangents());
            let map = (&*texels, self.material.normal_scale);
            dispatch!(self.context.simd, simd => normal_map::tilt(simd, frame, map, out));
        })
    }

    fn tangents(&self) -> Ref<'a, [Rgba]> {
        self.cached(&self.cache.tangents, |out| {
            let set = self.material.normal_map.map_or(0, |map| map.uv_set);
            let (Some((placed, posed)), Some((_, uvs))) = (self.mesh, self.uv_set(set)) else { return };
            // A file's tangents do not follow a skin or a morph.
            let source = match (&posed.mesh.tangents[..], &self.context.model.pose().deformed[placed.draw.instance]) {
                (stated @ [_, ..], None) => Tangents::Stated(stated),
                _ => Tangents::Derived(uvs),
            };
            self.interpolate(false, |mut it, _| dispatch!(self.context.simd, simd => it.tangents(simd, source, self.vertex_normals(), out)));
        })
    }

    /// A missing set falls back to the other.
    fn uv_set(&self, set: usize) -> Option<(usize, &'a [Vec2])> {
        let sets = &self.mesh?.1.mesh.uvs;
        [set % 2, 1 - set % 2].map(|set| (set, &sets[set][..])).into_iter().find(|(_, uvs)| !uvs.is_empty())
    }

    pub(super) fn uvs(&self, set: usize) -> Option<Ref<'a, [Uvs]>> {
        let (set, attribute) = self.uv_set(set)?;
        Some(self.cached(&self.cache.uvs[set], |out| {
            self.interpolate(true, |mut it, derivatives| {
                dispatch!(self.context.simd, simd => it.uvs(simd, attribute, (derivatives, self.fragments), out));
            });
        }))
    }

    pub(super) fn vertex_colors(&self) -> Option<Ref<'a, [Rgba]>> {
        let (_, posed) = self
            .mesh
            .filter(|(placed, posed)| placed.draw.material.is_some() && !posed.mesh.colors.is_empty())?;
        Some(self.cached(&self.cache.vertex_colors, |out| {
            self.interpolate(
                false,
                |mut it, _| dispatch!(self.context.simd, simd => it.colors(simd, &posed.mesh.colors, out)),
            );
        }))
    }

    /// The texels of one of the material's maps, if it has it and maps are on.
    pub(super) fn map(&self, map: Map) -> Option<Ref<'a, [Rgba]>> {
        let (texture, meaning) = map.of(self.material).filter(|_| self.has_maps)?;
        let bound = self.context.textures.bind(texture, meaning)?;
        let uvs = self.uvs(texture.uv_set)?;
        Some(self.cached(&self.cache.maps[map as usize], |out| {
            let (footprints, source) = (&mut self.cache.footprints.borrow_mut()[..out.len()], (texture, bound.mipmap));
            let layout = (Texture { image: 0, ..*texture }, bound.mipmap.size, bound.mipmap.first_level);
            let finest = match self.addressed.get() {
                Some((known, finest)) if known == layout => finest,
                _ => dispatch!(self.context.simd, simd => texture::footprints(simd, &uvs, self.rate as f32, source, footprints)),
            };
            self.addressed.set(Some((layout, finest)));
            bound.request(finest);
            dispatch!(self.context.simd, simd => texture::filter(simd, footprints, source, out));
        }))
    }

    /// How much light gets past shadows and ambient occlusion, be that baked or found on the screen.
    pub(super) fn exposure(&self) -> Ref<'a, [Exposure]> {
        let ShadingContext { simd: level, view, ssao, key_shadow, .. } = *self.context;
        if ssao.is_none() && key_shadow.is_none() && self.material.occlusion_map.is_none() {
            return self.cached(&self.cache.full_exposure, |_| {});
        }
        self.cached(&self.cache.exposure, |out| {
            let baked = self.map(Map::Occlusion);
            let is_occluded = baked.is_none() && self.draw().is_some_and(|draw| draw.primitive.is_surface());
            match (ssao, self.neighbours()) {
                (Some(kernel), Some(neighbours)) if is_occluded => {
                    dispatch!(level, simd => kernel.darken(simd, &neighbours, self.fragments, (&self.normals(), &self.face_normals()), out));
                }
                _ => out.fill(Exposure::default()),
            }
            let strength = self.material.occlusion_strength;
            for (texel, out) in baked.iter().flat_map(|texels| texels.iter()).zip(&mut *out) {
                out.ambient = Wide(texel.rgb.x.0.map(|open| 1.0 + (open - 1.0) * strength));
            }
            if let Some(map) = key_shadow {
                dispatch!(level, simd => map.darken(simd, self.fragments, &self.normals(), view, out));
            }
        })
    }
}
