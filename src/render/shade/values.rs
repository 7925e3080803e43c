//! What the stages of shading hand to each other, for sixteen samples at a time.

use glam::IVec2;

use crate::render::geometry::transform::ViewProjection;
use crate::render::simd::*;

/// The most groups of sixteen samples that are shaded together.
pub const BATCH: usize = 16;

/// Where a block of eight samples lies, and which of them matter.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// Where the results go; the caller's business.
    pub block: usize,
    pub first_sample: IVec2,
    /// A bit for each lane.
    pub lanes: u64,
}

impl Place {
    #[inline(always)]
    pub fn inside<S: Simd>(&self, simd: S) -> mask32x8<S> {
        mask32x8::from_bitmask(simd, self.lanes)
    }
}

/// Two blocks of samples, from anywhere, as the rasterizer left them. Lanes that do not matter repeat
/// the depth of one that does, so that every stage can run on all.
#[derive(Clone, Copy, Default)]
pub struct Fragments {
    /// The view-space x and y of the samples where w is 1.
    pub ray: [Wide; 2],
    pub depth: Wide,
    /// Numbered within their draw.
    pub primitives: WideWords,
    pub places: [Place; 2],
}

impl Fragments {
    /// A bit for each lane that matters.
    #[inline(always)]
    pub fn lanes(&self) -> u32 {
        (self.places[0].lanes | self.places[1].lanes << LANES) as u32
    }

    #[inline(always)]
    pub fn ray<S: Simd>(&self, simd: S) -> [f32x16<S>; 2] {
        [self.ray[0].load(simd), self.ray[1].load(simd)]
    }

    #[inline(always)]
    pub fn w<S: Simd>(&self, simd: S, view: &ViewProjection) -> f32x16<S> {
        if view.orthographic { f32x16::splat(simd, 1.0) } else { self.depth.load(simd).recip() }
    }

    /// In view space.
    #[inline(always)]
    pub fn position<S: Simd>(&self, simd: S, view: &ViewProjection) -> Vec3x16<S> {
        let [x, y] = self.ray(simd);
        let w = self.w(simd, view);
        Vec3x16::new(
            x * w,
            y * w,
            if view.orthographic { self.depth.load(simd) - view.eye_depth } else { -w },
        )
    }
}

/// The unit vectors to the eye, in view space. A loop of its own lets the processor overlap the slow roots.
#[simd]
pub fn eye_directions<S: Simd>(simd: S, fragments: &[Fragments], view: &ViewProjection, out: &mut [Wide3]) {
    if view.orthographic {
        return out.fill(Wide3::all(glam::Vec3::Z));
    }
    for (fragment, out) in fragments.iter().zip(out) {
        let [x, y] = fragment.ray(simd);
        out.store(
            Vec3x16::new(-x, -y, f32x16::splat(simd, 1.0)) * x.mul_add(x, y.mul_add(y, 1.0)).sqrt().recip(),
        );
    }
}

/// The vertex numbers at the three corners of eight spans' primitives.
pub type Corners = [WordBlock; 3];

/// Where the ends of eight spans lie in their primitives.
#[derive(Clone, Copy, Default)]
pub struct Barycentrics {
    /// Of the second and the third corner, perspective-correct.
    pub weights: [Wide; 2],
    /// The triangle's normal on the side of the eye, in the mesh's space and of any length.
    pub face: Wide3,
    /// Negative where the back of the triangle shows.
    pub side: Wide,
}

/// What a step of one column, and of one row, adds to the two weights there, over w.
pub type Derivatives = [[Wide; 2]; 2];

/// Unit normals in view space, turned to the side that is seen.
pub type Normals = Wide3;

/// Texture coordinates.
#[derive(Clone, Copy, Default)]
pub struct Uvs {
    pub uv: [Wide; 2],
    /// What a step of one column, and of one row, adds to them.
    pub derivatives: [[Wide; 2]; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Rgba {
    pub rgb: Wide3,
    pub alpha: Wide,
}

impl Rgba {
    /// Each block's red, green, blue and alpha. The colour is clipped to white first, so that a glint
    /// cannot outweigh the other samples of its pixel.
    #[inline(always)]
    pub fn premultiplied<S: Simd>(&self, simd: S) -> [[f32x8<S>; 4]; 2] {
        let Vec3Lanes { x, y, z } = self.rgb.load(simd);
        let alpha = self.alpha.load(simd);
        split_channels([x.min(1.0) * alpha, y.min(1.0) * alpha, z.min(1.0) * alpha, alpha])
    }
}

/// The shares of light that arrive, after shadows and ambient occlusion.
#[derive(Clone, Copy)]
pub struct Exposure {
    /// Of the light that casts shadows.
    pub key: Wide,
    /// Of the environment.
    pub ambient: Wide,
}

impl Default for Exposure {
    fn default() -> Self {
        Self { key: Wide([1.0; WIDE]), ambient: Wide([1.0; WIDE]) }
    }
}

#[inline(always)]
pub fn load_pair<S: Simd>(simd: S, pair: &[Wide; 2]) -> [f32x16<S>; 2] {
    [pair[0].load(simd), pair[1].load(simd)]
}

#[inline(always)]
pub fn store_pair<S: Simd>(pair: &mut [Wide; 2], [first, second]: [f32x16<S>; 2]) {
    pair[0].store(first);
    pair[1].store(second);
}
