//! Blends translucent surfaces in the order of their depth at each sample, so that it is right even
//! where they cross.

use glam::Vec4;

use super::{Colors, Composer};
use crate::render::Scratch;
use crate::render::lanes::*;
use crate::render::raster::samples::Window;
use crate::render::raster::sink::Collect;
use crate::render::shade::batch::Batch;
use crate::render::shade::fragment::Place;
use crate::scene::Alpha;

/// Past this many layers at a sample, the farthest two are merged, which bounds time and memory.
const MOST_LAYERS: u32 = 24;
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Layer {
    /// Premultiplied.
    color: Vec4,
    closeness: f32,
    nearer: u32,
}

/// For each sample of a strip, a list of layers from far to near.
#[derive(Default)]
pub struct Layers {
    /// The farthest layer and the length of each list.
    lists: Vec<(u32, u32)>,
    layers: Vec<Layer>,
}

fn over(source: Vec4, below: Vec4) -> Vec4 {
    source + below * (1.0 - source.w)
}

impl Layers {
    fn insert(&mut self, sample: usize, color: Vec4, closeness: f32) {
        let (farthest, len) = &mut self.lists[sample];
        let mut place = self.layers.len() as u32;
        if *len == MOST_LAYERS {
            let merged = self.layers[*farthest as usize];
            let next = &mut self.layers[merged.nearer as usize];
            next.color = over(next.color, merged.color);
            place = std::mem::replace(farthest, merged.nearer);
        } else {
            self.layers.push(Layer { color, closeness, nearer: END });
            *len += 1;
        }
        let (mut behind, mut nearer) = (END, *farthest);
        while let Some(layer) = self.layers.get(nearer as usize).filter(|layer| layer.closeness <= closeness)
        {
            (behind, nearer) = (nearer, layer.nearer);
        }
        self.layers[place as usize] = Layer { color, closeness, nearer };
        *self.layers.get_mut(behind as usize).map_or(farthest, |layer| &mut layer.nearer) = place;
    }

    fn blend_onto(&self, colors: &mut [Colors]) {
        for (sample, &(mut next, _)) in self.lists.iter().enumerate().filter(|(_, (_, len))| *len > 0) {
            let (block, lane) = (&mut colors[sample / LANES], sample % LANES);
            let mut color = Vec4::from(block.each_ref().map(|channel| channel.0[lane]));
            while let Some(layer) = self.layers.get(next as usize) {
                (color, next) = (over(layer.color, color), layer.nearer);
            }
            block.iter_mut().zip(color.to_array()).for_each(|(channel, value)| channel.0[lane] = value);
        }
    }
}

impl Composer<'_> {
    #[inline(never)]
    #[simd]
    pub(super) fn blend_translucent<S: Simd>(
        &self,
        simd: S,
        batch: &mut Batch<S>,
        scratch: &mut Scratch,
        strip: &Window,
    ) {
        if !self.pass.has_translucent {
            return;
        }
        let Scratch { rasterizer, candidates, layers, colors, .. } = scratch;
        layers.layers.clear();
        layers.lists.clear();
        layers.lists.resize(colors.len() * LANES, (END, 0));
        let samples = &self.pass.samples;
        let closeness = &samples.closeness[samples.window.blocks_of(strip)];

        for (draw, visible) in self.pass.clusters_in(strip).filter(|(draw, _)| draw.alpha == Alpha::Blend) {
            candidates.clear();
            rasterizer.draw_cluster(
                simd,
                self.shader.model,
                draw,
                visible,
                strip,
                &mut Collect { closeness, found: candidates },
            );
            for candidate in &*candidates {
                let mut covered = candidate.covered(simd, strip);
                covered.place.block = strip.dense_block(covered.place.first_sample);
                while !batch.take(&mut covered) {
                    self.add_layers(simd, batch, layers);
                }
            }
        }
        self.add_layers(simd, batch, layers);
        layers.blend_onto(colors);
    }

    #[inline(never)]
    #[simd]
    fn add_layers<S: Simd>(&self, simd: S, batch: &mut Batch<S>, layers: &mut Layers) {
        for fragment in self.shader.shade(simd, batch, false) {
            for (half, [red, green, blue, alpha]) in fragment.premultiplied().into_iter().enumerate() {
                let Place { block, lanes, .. } = fragment.places[half];
                for lane in set_bits(lanes & alpha.simd_gt(0.0).to_bitmask()) {
                    let color = Vec4::new(red[lane], green[lane], blue[lane], alpha[lane]);
                    layers.insert(block * LANES + lane, color, fragment.closeness[half * LANES + lane]);
                }
            }
        }
    }
}
