//! Finds the nearest surface at every sample, for the camera or for a light.

use fearless_simd::dispatch;
use glam::{UVec2, Vec3};
use rayon::prelude::*;

use super::Settings;
use super::camera::Lens;
use super::lanes::*;
use super::model::Model;
use super::prepare::clusters::CLUSTER;
use super::prepare::{Form, Shape};
use super::raster::cull::{Visible, cull};
use super::raster::draws::{Brief, CAP, Draw, GROUND};
use super::raster::occlude;
use super::raster::samples::{Rect, Samples, Window, WordBlock};
use super::raster::sink::{Candidate, Collect, Sink, Store, Tag, Tally};
use super::shade::batch::{Batch, Covered, Subject};
use super::shade::fragment::Place;
use super::shade::shadow::ShadowMap;
use super::shade::surface::Surface;
use super::shade::texture::Sampler;
use super::stage::Stage;
use super::{Camera, Cull, Machine, Scratch, View, workers};
use crate::scene::Alpha;

/// From this alpha up, a blended surface hides what is behind it, and goes into the depth buffer.
const SOLID_ALPHA: f32 = 0.998;

/// One viewpoint's list of draws and its visibility buffer.
#[derive(Default)]
pub struct Pass {
    pub lens: Lens,
    pub draws: Vec<Draw>,
    pub visible: Vec<Visible>,
    unsorted: Vec<Visible>,
    /// Around every visible cluster.
    pub covered: Rect,
    /// In the scene, drawn or not.
    pub triangles: usize,
    pub has_translucent: bool,
    pub samples: Samples,
    extras: Extras,
    /// For the painter's algorithm: each triangle's mean view-space z, draw and number.
    far_to_near: Vec<(f32, u32, u32)>,
}

/// What a pass draws beside the meshes, and how.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    painter: bool,
    /// The alpha from which a blended surface counts as there.
    solid_alpha: f32,
    /// Planes, as [`Lens::plane_closeness`] gives them.
    cap: Option<Vec3>,
    ground: Option<Vec3>,
}

impl Extras {
    pub fn of(settings: &Settings, stage: &Stage) -> Self {
        Self { painter: settings.painter, solid_alpha: SOLID_ALPHA, cap: stage.cap, ground: stage.ground }
    }
}

impl Pass {
    /// Lists the draws and culls their clusters.
    pub fn plan(&mut self, machine: &Machine, brief: &Brief, extras: Extras) {
        (self.lens, self.covered, self.extras) = (brief.lens, Rect::EMPTY, extras);
        self.samples.clear();
        self.draws.clear();
        self.visible.clear();
        let (mut draws, mut clusters) = (0, 0);
        self.triangles = brief.list(|draw, part| {
            let (number, level) = (self.draws.len() as u32, part.level(draw.form));
            let rect = dispatch!(machine.level, simd => cull(simd, &draw, number, level, brief.lens.size, &mut self.visible));
            (draws, clusters) = (draws + 1, clusters + level.cluster_count());
            if rect != Rect::EMPTY {
                self.covered = self.covered.union(rect);
                self.draws.push(draw);
            }
        });
        self.has_translucent = self.draws.iter().any(|draw| draw.alpha == Alpha::Blend);
        // With room for everything, no turn of the camera allocates.
        self.draws.reserve(draws - self.draws.len());
        self.visible.reserve(clusters - self.visible.len());
        occlude::sort_near_to_far(&mut self.visible, &mut self.unsorted);
        self.far_to_near.clear();
        if extras.painter {
            self.sort_far_to_near(brief.model);
        }
    }

    /// Rasterizes what was planned into a band of the samples. Returns the triangles drawn.
    pub fn rasterize(
        &mut self,
        machine: &mut Machine,
        model: &Model,
        settings: &Settings,
        window: Window,
    ) -> usize {
        if window.len() == 0 {
            return 0;
        }
        let (mut samples, extras) = (std::mem::take(&mut self.samples), self.extras);
        let solidity = if extras.cap.is_some() { model.solidity() } else { &[] };
        let job = Job {
            pass: self,
            model,
            textures: settings.textures && settings.view == View::Shaded,
            skips_hidden: settings.cull != Cull::Off,
            extras,
            solidity,
        };
        let team =
            workers::hire(&mut machine.scratch, window.rect.area() / 4 + self.visible.len() * CLUSTER * 4);
        let rows = self.band_rows(&window, team.len());
        team.iter_mut().for_each(|scratch| scratch.rasterizer.triangles_drawn = 0);

        let (place, blocks) = (samples.window.blocks_of(&window), rows * window.stride);
        let bands = samples.closeness[place.clone()]
            .chunks_mut(blocks)
            .zip(samples.ids[place].chunks_mut(blocks))
            .enumerate();
        workers::share(team, bands, |scratch, bands| {
            for (number, (closeness, ids)) in bands {
                let top = window.rect.min.y + (number * rows) as i32;
                let band = Band { window: window.band(top..top + rows as i32), closeness, ids };
                dispatch!(machine.level, simd => job.draw_band(simd, scratch, band));
            }
        });
        let drawn = team.iter().map(|scratch| scratch.rasterizer.triangles_drawn).sum();
        self.samples = samples;
        drawn
    }

    /// Draws the model's depth as a light sees it from `direction`, `side` samples across.
    pub fn cast(&mut self, machine: &mut Machine, main: &Brief, direction: Vec3, side: u32) -> ShadowMap<'_> {
        let side = side.next_multiple_of(LANES as u32);
        // The filter needs an empty border. At 90 degrees, the distance is the half height.
        let radius = main.model.half_size().length() * side as f32 / (side - 8) as f32;
        let light =
            Camera { eye: direction * radius, target: Vec3::ZERO, fov_degrees: 90.0, orthographic: true };
        let lens = Lens::new(&light, UVec2::splat(side), 1.0);

        let brief = Brief { lens, aa: 1, cull: Cull::Off, ..*main };
        self.draw_square(machine, &brief, Extras { solid_alpha: 0.5, ..Extras::default() });
        ShadowMap::new(&self.samples, &lens, &main.lens)
    }

    /// Plans and rasterizes the whole of a small square screen, whose side is whole blocks.
    pub fn draw_square(&mut self, machine: &mut Machine, brief: &Brief, extras: Extras) {
        const RESERVED_BLOCKS: usize = 512 * 512 / LANES;
        let size = brief.lens.size;
        self.plan(machine, brief, extras);
        let window = Window { rect: Rect::of_size(size), stride: size.x as usize / LANES, is_first: true };
        self.samples.slide(window, RESERVED_BLOCKS);
        self.rasterize(machine, brief.model, brief.settings, window);
    }

    /// A cluster is projected again in each band that it touches, so bands are a few clusters high.
    /// More of them share the work more evenly, and stay in the cache.
    fn band_rows(&self, window: &Window, threads: usize) -> usize {
        let rows = window.rows().len();
        let cluster_rows: usize =
            self.visible.iter().map(|visible| (visible.bottom - visible.top) as usize).sum();
        let for_sharing = rows * self.visible.len() / (3 * cluster_rows + 1);
        let for_the_cache = window.rect.area() / (1 << 16).max(self.visible.len() * CLUSTER);
        let most = if threads == 1 || !self.far_to_near.is_empty() { 1 } else { 4 * threads };
        rows.div_ceil(for_sharing.min(most).max(for_the_cache).max(1).next_multiple_of(threads))
    }

    fn sort_far_to_near(&mut self, model: &Model) {
        for visible in &self.visible {
            let draw = &self.draws[visible.draw as usize];
            if !is_painted(draw) {
                continue;
            }
            let posed = model.posed(draw.instance);
            let (geometry, level) = (posed.geometry(draw.part), posed.parts[draw.part].level(draw.form));
            self.far_to_near.extend(level.primitives_in(visible.cluster as usize).map(|triangle| {
                let middle = geometry.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
                (draw.to_view.transform_point3(middle).z, visible.draw, triangle)
            }));
        }
        self.far_to_near.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    }

    /// The least and the greatest distance of what shows.
    pub fn depth_range(&self) -> (f32, f32) {
        // Positive floats sort as their bits do; taking one off turns empty samples into the largest.
        let bits = self.samples.flat_closeness().iter().map(|closeness| closeness.to_bits());
        let (least, most) =
            bits.fold((u32::MAX, 0), |(least, most), bits| (least.min(bits.wrapping_sub(1)), most.max(bits)));
        (self.lens.distance(f32::from_bits(most)), self.lens.distance(f32::from_bits(least)))
    }

    /// Whether a simplified level was drawn.
    pub fn is_simplified(&self) -> bool {
        self.draws.iter().any(|draw| matches!(draw.form, Form::Coarse(_)))
    }

    /// Counts the faces over each sample, by the weights of a draw's front and back faces.
    #[inline(always)]
    pub fn count_faces<'a, S: Simd>(
        &self,
        simd: S,
        model: &Model,
        window: &Window,
        Scratch { rasterizer, counts, .. }: &'a mut Scratch,
        weights: impl Fn(&Draw) -> (f32, f32),
    ) -> &'a [Block] {
        let drawn_before = rasterizer.triangles_drawn;
        counts.clear();
        counts.resize(window.len(), Block::default());
        for (draw, visible) in self.clusters_in(window).filter(|(draw, _)| draw.shape == Shape::Triangle) {
            let (front, back) = weights(draw);
            rasterizer.draw_cluster(simd, model, draw, visible, window, &mut Tally { counts, front, back });
        }
        rasterizer.triangles_drawn = drawn_before;
        counts
    }

    /// The visible clusters that touch a window, each with its draw.
    #[inline(always)]
    pub fn clusters_in<'a>(&'a self, window: &'a Window) -> impl Iterator<Item = (&'a Draw, &'a Visible)> {
        let touching = self.visible.iter().filter(|visible| visible.touches(window));
        touching.map(|visible| (&self.draws[visible.draw as usize], visible))
    }
}

fn is_painted(draw: &Draw) -> bool {
    draw.shape == Shape::Triangle && draw.alpha == Alpha::Opaque
}

/// Rows of the visibility buffer that one thread draws.
struct Band<'a> {
    window: Window,
    closeness: &'a mut [Block],
    ids: &'a mut [WordBlock],
}

impl Band<'_> {
    fn store<const TEST: bool>(&mut self) -> Store<'_, TEST> {
        Store { closeness: self.closeness, ids: self.ids }
    }
}

struct Job<'a> {
    pass: &'a Pass,
    model: &'a Model,
    textures: bool,
    skips_hidden: bool,
    extras: Extras,
    solidity: &'a [i32],
}

impl Job<'_> {
    #[simd]
    fn draw_band<S: Simd>(&self, simd: S, scratch: &mut Scratch, mut band: Band) {
        let (pass, window, rasterizer) = (self.pass, band.window, &mut scratch.rasterizer);
        band.closeness.fill(Block::default());
        // Not needed, but it brings the band into the cache far faster than scattered writes do.
        band.ids.fill(WordBlock::default());
        for run in pass.far_to_near.chunk_by(|a, b| a.1 == b.1).flat_map(|run| run.chunks(CLUSTER)) {
            let draw = &pass.draws[run[0].1 as usize];
            let (geometry, triangles) =
                (self.model.posed(draw.instance).geometry(draw.part), run.iter().map(|each| each.2));
            rasterizer.draw_loose(simd, &geometry, draw, triangles, &window, &mut band.store::<false>());
        }
        let mut has_alpha = false;
        for (draw, visible) in pass.clusters_in(&window) {
            has_alpha |= draw.alpha != Alpha::Opaque;
            if draw.alpha == Alpha::Opaque
                && !(self.extras.painter && is_painted(draw))
                && !(self.skips_hidden && occlude::is_hidden(simd, visible, &window, band.closeness))
            {
                rasterizer.draw_cluster(simd, self.model, draw, visible, &window, &mut band.store::<true>());
            }
        }
        if has_alpha {
            self.draw_cutouts(simd, scratch, &mut band);
        }

        if let Some(plane) = self.extras.cap {
            // A ray that leaves more solids than it enters began inside one, at the cut.
            let counts = pass.count_faces(simd, self.model, &window, scratch, |draw| {
                let object = self.model.scene().instances[draw.instance].object;
                let solidity = self.solidity.get(object).map_or(0.0, |&solidity| solidity as f32);
                (-solidity, solidity)
            });
            fill_plane(simd, &mut band, plane, CAP, Some(counts));
        }
        if let Some(plane) = self.extras.ground {
            fill_plane(simd, &mut band, plane, GROUND, None);
        }
    }

    /// Draws the surfaces whose alpha decides, sample by sample, whether they are there.
    #[inline(never)]
    #[simd]
    fn draw_cutouts<S: Simd>(&self, simd: S, scratch: &mut Scratch, band: &mut Band) {
        let (window, mut batch) = (band.window, Batch::new(simd, &self.pass.draws, &self.pass.lens));
        for (draw, visible) in self.pass.clusters_in(&window).filter(|(draw, _)| draw.alpha != Alpha::Opaque)
        {
            let surface = Surface::new(self.model, &self.pass.lens, draw);
            let stays_clear =
                draw.alpha == Alpha::Blend && surface.material.color.w < self.extras.solid_alpha;
            if stays_clear {
                continue;
            }
            scratch.candidates.clear();
            let mut collect = Collect { closeness: band.closeness, found: &mut scratch.candidates };
            let drawn_before = scratch.rasterizer.triangles_drawn;
            scratch.rasterizer.draw_cluster(simd, self.model, draw, visible, &window, &mut collect);
            if draw.alpha == Alpha::Blend {
                // They are counted when they are blended.
                scratch.rasterizer.triangles_drawn = drawn_before;
            }
            for candidate in &scratch.candidates {
                let mut covered = candidate.covered(simd, &window);
                while !batch.take(&mut covered) {
                    self.keep_solid(simd, &mut batch, band);
                }
            }
        }
        self.keep_solid(simd, &mut batch, band);
    }

    #[inline(never)]
    #[simd]
    fn keep_solid<S: Simd>(&self, simd: S, batch: &mut Batch<S>, band: &mut Band) {
        let (Subject::Mesh(draw), fragments) = (batch.subject, batch.drain(simd)) else { return };
        let surface = Surface::new(self.model, &self.pass.lens, draw);
        let mut sampler = Sampler::new(&surface, self.textures);
        if surface.has_varying_alpha() {
            surface.locate(simd, fragments, sampler.has_work());
        }
        surface.base_color(simd, fragments, &mut sampler);
        let cutoff = if let Alpha::Cutout(cutoff) = draw.alpha { cutoff } else { self.extras.solid_alpha };
        for fragment in fragments {
            let (ids, alpha) = ((fragment.primitives + draw.first_id).split(), fragment.alpha.split());
            let (closeness, [low, high], mut store) =
                (fragment.closeness.split(), fragment.places, band.store::<true>());
            store.put_each(low.block, low.inside(simd) & alpha.0.simd_ge(cutoff), closeness.0, ids.0);
            store.put_each(high.block, high.inside(simd) & alpha.1.simd_ge(cutoff), closeness.1, ids.1);
        }
    }
}

/// Draws an endless plane, or the part of it where `counts` are positive.
#[inline(always)]
fn fill_plane<S: Simd>(simd: S, band: &mut Band, plane: Vec3, id: u32, counts: Option<&[Block]>) {
    let window = band.window;
    for y in window.rows() {
        for x in (window.rect.min.x..window.rect.max.x).step_by(LANES) {
            let block = window.block(x, y);
            let closeness = ramp(simd, x as f32) * plane.x + (plane.y * y as f32 + plane.z);
            let inside =
                if let Some(counts) = counts { counts[block].load(simd) } else { closeness }.simd_gt(0.0);
            band.store::<true>().put(block, inside, closeness, Tag { id, front: true });
        }
    }
}

impl Candidate {
    #[inline(always)]
    pub fn covered<S: Simd>(&self, simd: S, window: &Window) -> Covered<S> {
        Covered {
            place: Place {
                block: self.block,
                first_sample: window.first_sample(self.block),
                lanes: self.lanes,
            },
            closeness: self.closeness.load(simd),
            ids: Words::splat(simd, self.id),
        }
    }
}
