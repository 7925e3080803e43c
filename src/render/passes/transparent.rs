//! Blends translucent surfaces in the order of their depth at each sample, so that it is right even
//! where they cross.
//!
//! Each round keeps the nearest few layers that are not yet blended in a k-buffer (Bavoil et al.,
//! "Multi-Fragment Effects on the GPU using the k-Buffer", 2007), and blends them from the front. A
//! sample is finished when it has no more layers, or when next to nothing shows through them.

use super::scratch::Scratch;
use super::strip::Strip;
use crate::render::geometry::draw_list::DrawList;
use crate::render::pipeline::Pipeline;
use crate::render::raster::occlusion::is_hidden;
use crate::render::raster::sink::{Sink, Tag};
use crate::render::raster::visibility::VisibilityBuffer;
use crate::render::shade::batch::{Batch, Covered};
use crate::render::shade::context::ShadingContext;
use crate::render::shade::surfaces::Surfaces;
use crate::render::shade::values::Place;
use crate::render::simd::*;
use crate::scene::Alpha;

/// Layers in the first round, unless the materials are faint. Each further round has twice as many, up to
/// the most.
const FIRST_LAYERS: usize = 8;
const MOST_LAYERS: usize = 64;
/// A sample that lets less than this through is as good as opaque.
const LEAST_TRANSMITTANCE: f32 = 1.0 / 256.0;

#[derive(Clone, Copy, Default)]
struct Layer {
    depth: Block,
    ids: WordBlock,
}

/// What the layers so far come to.
#[derive(Clone, Copy)]
struct Blended {
    color: [Block; 3],
    transmittance: [Block; 3],
}

/// For each block of a strip, its nearest layers, from near to far. Each lane is sorted by itself.
#[derive(Default)]
pub struct KBuffer {
    /// How many layers a block has room for.
    capacity: usize,
    layers: Vec<Layer>,
    /// How many of them are in use.
    lens: Vec<usize>,
    /// Only what is nearer counts: at first the opaque surface, and then the last of a full list.
    far: Vec<Block>,
    /// Only what is farther counts: the last layer of the round before.
    near: Vec<Layer>,
    blended: Vec<Blended>,
}

/// Whether one layer lies in front of another. At equal depths, the later primitive does.
#[inline(always)]
fn is_in_front<S: Simd>(
    (depth, ids): (f32x8<S>, u32x8<S>),
    (other_depth, other_ids): (f32x8<S>, u32x8<S>),
) -> mask32x8<S> {
    depth.simd_gt(other_depth) | (depth.simd_eq(other_depth) & ids.simd_gt(other_ids))
}

impl Layer {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> (f32x8<S>, u32x8<S>) {
        (self.depth.load(simd), self.ids.load(simd))
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, (depth, ids): (f32x8<S>, u32x8<S>)) {
        self.depth.store(depth);
        self.ids.store(ids);
    }
}

impl Sink for KBuffer {
    #[inline(always)]
    fn put<S: Simd>(&mut self, block: usize, inside: mask32x8<S>, depth: f32x8<S>, tag: Tag) {
        let (simd, ids) = (depth.simd, u32x8::splat(depth.simd, tag.id));
        let counts = inside
            & depth.simd_gt(self.far[block].load(simd))
            & is_in_front(self.near[block].load(simd), (depth, ids));
        if counts.any_true() {
            self.insert(simd, block, (only(counts, depth), counts.select(ids, u32x8::splat(simd, 0))));
        }
    }
}

impl KBuffer {
    /// Carries the new layer down the list, exchanging it in each lane for any that lies behind it.
    #[inline(always)]
    fn insert<S: Simd>(&mut self, simd: S, block: usize, mut new: (f32x8<S>, u32x8<S>)) {
        let (layers, len) =
            (&mut self.layers[block * self.capacity..][..self.capacity], &mut self.lens[block]);
        // Layers come roughly from near to far, so most of the list stays as it is.
        let mut first = *len;
        while first > 0 && is_in_front(new, layers[first - 1].load(simd)).any_true() {
            first -= 1;
        }
        for layer in &mut layers[first..*len] {
            let held = layer.load(simd);
            let wins = is_in_front(new, held);
            layer.store((new.0.max(held.0), wins.select(new.1, held.1)));
            new = (new.0.min(held.0), wins.select(held.1, new.1));
        }
        if *len < layers.len() && new.0.simd_gt(0.0).any_true() {
            layers[*len].store(new);
            *len += 1;
        }
        if *len == layers.len() {
            // Just behind the last, so that its equals are still compared with it.
            let limit = layers[*len - 1].depth.load(simd) * (1.0 - f32::EPSILON);
            let far = &mut self.far[block];
            far.store(far.load(simd).max(limit));
        }
    }
}

pub struct TransparentPass<'a> {
    pub pipeline: &'a Pipeline<'a>,
    /// Without a visibility buffer, since these surfaces are not in it.
    pub context: &'a ShadingContext<'a>,
    pub list: &'a DrawList,
    pub buffer: &'a VisibilityBuffer,
}

impl TransparentPass<'_> {
    /// Returns the triangles drawn.
    #[inline(never)]
    #[simd]
    pub fn blend<S: Simd>(
        &self,
        simd: S,
        batch: &mut Batch,
        scratch: &mut Scratch,
        layers: &mut KBuffer,
        strip: &mut Strip,
    ) -> usize {
        let (tile, blocks) = (strip.dense_tile(), strip.colors.len());
        layers.near.clear();
        layers.near.resize(blocks, Layer { depth: Block([f32::INFINITY; LANES]), ids: WordBlock::default() });
        layers.blended.clear();
        layers
            .blended
            .resize(blocks, Blended { color: Default::default(), transmittance: [Block([1.0; LANES]); 3] });
        layers.capacity = self.layers_to_opacity().clamp(FIRST_LAYERS, MOST_LAYERS / 2);

        let mut drawn = None;
        loop {
            layers.layers.resize(layers.layers.len().max(blocks * layers.capacity), Layer::default());
            layers.lens.clear();
            layers.lens.resize(blocks, 0);
            layers.far.clear();
            for (block, x, y) in tile.blocks() {
                // A finished sample hides everything.
                let is_open = layers.near[block].depth.load(simd).simd_gt(0.0);
                let opaque = self.buffer.depth[self.buffer.tile.block(x, y)].load(simd);
                layers.far.push(Block(is_open.select(opaque, f32x8::splat(simd, f32::INFINITY)).to_array()));
            }
            let mut scanned = 0;
            for (draw, cluster) in self.list.clusters_in(tile.rect) {
                if draw.alpha == Alpha::Blend && !is_hidden(simd, cluster, &tile, &layers.far) {
                    scanned += scratch.rasterizer.draw_cluster(
                        simd,
                        self.context.model,
                        draw,
                        cluster,
                        &tile,
                        layers,
                    );
                }
            }
            drawn.get_or_insert(scanned);
            if !self.blend_round(simd, batch, scratch, layers, strip) {
                break;
            }
            layers.capacity = (2 * layers.capacity).min(MOST_LAYERS);
        }

        for (blended, [below @ .., alpha]) in layers.blended.iter().zip(&mut strip.colors) {
            let transmittance = Vec3x8::from_blocks(simd, &blended.transmittance);
            for (channel, below) in below.iter_mut().enumerate() {
                below.store(
                    below.load(simd).mul_add(
                        blended.transmittance[channel].load(simd),
                        blended.color[channel].load(simd),
                    ),
                );
            }
            let clear = transmittance.dot(glam::Vec3::splat(1.0 / 3.0)).min(1.0);
            alpha.store(1.0 - (1.0 - alpha.load(simd)) * clear);
        }
        drawn.unwrap_or(0)
    }

    /// How many layers of the densest blended material it takes at least to finish a sample.
    fn layers_to_opacity(&self) -> usize {
        let model = self.context.model;
        let blended = self.list.draws.iter().filter(|draw| draw.alpha == Alpha::Blend);
        let alphas = blended.map(|draw| {
            draw.material.map_or(1.0, |it| model.scene().materials[it].color.w)
                * model.tint(draw.object).opacity
        });
        LEAST_TRANSMITTANCE.log(1.0 - alphas.fold(0.01, f32::max).min(0.99)).ceil() as usize
    }

    /// Blends the layers that are held. Returns whether any sample may have more that matter.
    #[inline(always)]
    fn blend_round<S: Simd>(
        &self,
        simd: S,
        batch: &mut Batch,
        scratch: &mut Scratch,
        layers: &mut KBuffer,
        strip: &Strip,
    ) -> bool {
        let (tile, capacity) = (strip.dense_tile(), layers.capacity);
        for layer in 0..layers.lens.iter().copied().max().unwrap_or(0) {
            for (block, x, y) in tile.blocks() {
                if layer >= layers.lens[block] {
                    continue;
                }
                let (depth, ids) = layers.layers[block * capacity + layer].load(simd);
                let lanes = (depth.simd_gt(0.0) & layers.blended[block].is_open(simd)).to_bitmask();
                let mut covered = Covered {
                    place: Place { block, first_sample: glam::IVec2::new(x, y), lanes },
                    depth,
                    ids,
                };
                while covered.place.lanes != 0 && !batch.take(&mut covered) {
                    self.flush(simd, batch, scratch, &mut layers.blended);
                }
            }
            self.flush(simd, batch, scratch, &mut layers.blended);
        }

        let mut has_more = false;
        for (block, (near, blended)) in layers.near.iter_mut().zip(&mut layers.blended).enumerate() {
            *near = if layers.lens[block] == capacity {
                layers.layers[(block + 1) * capacity - 1]
            } else {
                Layer::default()
            };
            let is_open = blended.is_open(simd);
            near.depth.store(only(is_open, near.depth.load(simd)));
            has_more |= near.depth.load(simd).simd_gt(0.0).any_true();
            // The little that is left would have gone to more layers like these.
            for (color, transmittance) in blended.color.iter_mut().zip(&mut blended.transmittance) {
                let left = transmittance.load(simd);
                color.store(color.load(simd) * (1.0 + only(!is_open, left)));
                transmittance.store(only(is_open, left));
            }
        }
        has_more
    }

    /// Shades a batch, and puts it under the layers so far.
    #[inline(never)]
    #[simd]
    fn flush<S: Simd>(&self, simd: S, batch: &mut Batch, scratch: &mut Scratch, blended: &mut [Blended]) {
        let drained @ (_, fragments @ [_, ..]) = batch.drain(simd) else { return };
        let colors = &mut *scratch.colors;
        self.pipeline.shade(&Surfaces::new(self.context, drained, 1, &mut scratch.cache), colors);
        for (group, fragment) in fragments.iter().enumerate() {
            let alpha = colors.groups[group].alpha.load(simd);
            let mut passing = Vec3x16::grey(1.0 - alpha);
            if colors.transmits {
                passing = passing.add_scaled(colors.transmittance[group].load(simd), alpha);
            }
            let passing = split_channels([passing.x, passing.y, passing.z, alpha]);
            for ((place, color), passing) in
                fragment.places.iter().zip(colors.groups[group].premultiplied(simd)).zip(passing)
            {
                let (inside, blended) = (place.inside(simd), &mut blended[place.block]);
                for channel in 0..3 {
                    let reaching = blended.transmittance[channel].load(simd);
                    let sum = &mut blended.color[channel];
                    sum.store(sum.load(simd) + only(inside, color[channel] * reaching));
                    blended.transmittance[channel]
                        .store(reaching * inside.select(passing[channel], f32x8::splat(simd, 1.0)));
                }
            }
        }
    }
}

impl Blended {
    /// Whether what lies behind still shows.
    #[inline(always)]
    fn is_open<S: Simd>(&self, simd: S) -> mask32x8<S> {
        let Vec3Lanes { x, y, z } = Vec3x8::from_blocks(simd, &self.transmittance);
        x.max(y).max(z).simd_ge(LEAST_TRANSMITTANCE)
    }
}
