//! Which lines a frame has, and where they go.

use std::ops::Range;

use glam::UVec2;

use super::marks::normal_lines;
use super::segments::{LineLayer, LineStyle};
use super::silhouettes;
use super::wires::{WireDetail, Wires};
use crate::framebuffer::{Framebuffer, Ink};
use crate::render::geometry::draw_list::DrawList;
use crate::render::geometry::draws::{Draw, DrawParameters};
use crate::render::geometry::project::Frustum;
use crate::render::model::Model;
use crate::render::pipeline::{Pipeline, Wireframe};
use crate::render::raster::visibility::VisibilityBuffer;
use crate::render::settings::{Mark, Settings};
use crate::render::simd::{SimdLevel, dispatch};

const WIRE_COLOR: [u8; 3] = [150, 235, 255];
const HIGHLIGHT_COLOR: [u8; 3] = [255, 196, 96];
/// How much of its brightness a hidden wire keeps in a see-through wireframe.
const SEEN_THROUGH: f32 = 0.5;

#[derive(Default)]
pub struct LinePass {
    /// The edges of machined parts, which are always in the pixels.
    edges: LineLayer,
    /// Wires and marks, as dots where the framebuffer takes them.
    thin: LineLayer,
    has_edges: bool,
    wire_ink: Option<Ink>,
    /// For each instance, what its wireframe has room for.
    details: Vec<Option<WireDetail>>,
    /// The distances of the model's near and far side.
    cue_range: [f32; 2],
    highlight: Option<usize>,
}

impl LinePass {
    /// Lists this frame's segments. Returns the least detail of any wireframe.
    pub fn plan(
        &mut self,
        simd: SimdLevel,
        (settings, pipeline): (&Settings, &Pipeline),
        (parameters, list): (&DrawParameters, &DrawList),
        target: &Framebuffer,
    ) -> Option<WireDetail> {
        let DrawParameters { model, ref view, .. } = *parameters;
        let pixels = UVec2::new(target.width() as u32, target.height() as u32);
        let dots = target.dots().map(|dots| UVec2::from(dots.size.map(|side| side as u32)));
        self.edges.canvas.resize(pixels, view.size, false);
        self.thin.canvas.resize(dots.unwrap_or(pixels), view.size, dots.is_some());
        self.edges.clear();
        self.thin.clear();
        self.highlight = settings.highlight;
        let middle = -view.world_to_view.w_axis.z;
        self.cue_range = [-0.8, 0.8].map(|side| middle + side * model.half_size().length());

        // Lines would swallow a small picture, and vanish in a large one.
        let narrowness = view.sample_aspect().min(1.0);
        let fineness = pixels.y as f32 / narrowness;
        let width = ((fineness / 200.0 + 0.3).min(1.5).max(fineness / 600.0) * narrowness).max(0.55);
        let line = LineStyle { ink: Ink::CONTRAST, width, lift: 1.0, hidden: 0.0, is_depth_cued: false };
        self.has_edges = pipeline.options.edges.unwrap_or_else(|| model.is_machined());
        if self.has_edges {
            let ink = Ink { coverage: 200, ..Ink::CONTRAST };
            for wires in surfaces(simd, model, list)
                .filter(|wires| pipeline.options.edges.is_some() || wires.has_creases())
            {
                self.edges
                    .reserve(model.edges(model.scene().instances[wires.draw.instance].mesh).creases.len());
                wires.add_creases(false, LineStyle { ink, ..line }, &mut self.edges);
            }
        }

        let line = LineStyle { width: if dots.is_some() { 1.0 } else { width.max(0.8) }, ..line };
        self.wire_ink = pipeline
            .wireframe
            .map(|kind| if kind == Wireframe::Over { Ink::CONTRAST } else { Ink::of(WIRE_COLOR) });
        let detail = pipeline.wireframe.and_then(|kind| self.plan_wires(simd, kind, line, model, list));

        let frustum = Frustum::new(view.world_to_screen * model.to_world(), view.near, None);
        let pixel_width = view.sample_width * view.size.x as f32 / dots.unwrap_or(pixels).x as f32;
        let mut add = |mark: &Mark| {
            // Dots are coarse enough. Only a point is wider than one, so that it stands out.
            let dotted_width = if mark.ends[0] == mark.ends[1] && mark.width >= 2.0 { 2.0 } else { 1.0 };
            let width = if dots.is_some() { dotted_width } else { mark.width.clamp(0.5, 64.0) };
            let style = LineStyle {
                ink: Ink::of(mark.color).on_top(),
                width,
                lift: 1.5,
                hidden: f32::from(mark.on_top),
                ..line
            };
            self.thin.add(simd, mark.ends, &frustum, style);
        };
        if settings.normal_lines {
            normal_lines(model, pixel_width, &mut add);
        }
        settings.marks.iter().for_each(add);
        detail
    }

    fn plan_wires(
        &mut self,
        simd: SimdLevel,
        kind: Wireframe,
        line: LineStyle,
        model: &Model,
        list: &DrawList,
    ) -> Option<WireDetail> {
        let hidden = if kind == Wireframe::SeeThrough { SEEN_THROUGH } else { 0.0 };
        let line = LineStyle { hidden, is_depth_cued: kind != Wireframe::Over, ..line };
        let line_width = line.width.max(1.0) * -list.view.step.y / self.thin.canvas.scale.y;
        self.thin.reserve(3 * list.triangles);
        self.details.clear();
        self.details.resize(model.scene().instances.len(), None);
        for wires in surfaces(simd, model, list) {
            let detail = wires.detail(&list.view, line_width);
            self.details[wires.draw.instance] = Some(detail);
            if detail == WireDetail::Outline && wires.has_creases() {
                wires.add_creases(
                    true,
                    LineStyle { ink: self.wire_ink_of(wires.draw)?, ..line },
                    &mut self.thin,
                );
            }
        }
        for cluster in &list.visible {
            let draw = &list.draws[cluster.draw as usize];
            if let Some(detail) = self.details[draw.instance].filter(|_| draw.primitive.is_surface()) {
                let style = LineStyle { ink: self.wire_ink_of(draw)?, ..line };
                Wires { simd, model, draw }.add_cluster(cluster, detail, style, &mut self.thin);
            }
        }
        self.details.iter().copied().max().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.edges.is_empty() && self.thin.is_empty()
    }

    fn wire_ink_of(&self, draw: &Draw) -> Option<Ink> {
        self.wire_ink
            .map(|ink| if self.highlight == Some(draw.object) { Ink::of(HIGHLIGHT_COLOR) } else { ink })
    }

    /// Draws on `rows` of samples, whose pixels are finished.
    pub fn draw(
        &mut self,
        simd: SimdLevel,
        visible: (&DrawList, &VisibilityBuffer),
        rows: Range<i32>,
        target: &mut Framebuffer,
    ) {
        let (DrawList { view, .. }, buffer) = visible;
        let [near, far] = self.cue_range;
        let cue = |depth: f32| 1.0 - 0.35 * ((view.distance(depth) - near) / (far - near)).clamp(0.0, 1.0);
        if self.has_edges {
            let canvas = &mut self.edges.canvas;
            canvas.start(rows.clone());
            let ink = |_: &Draw, _| Some(Ink { coverage: 150, ..Ink::CONTRAST });
            dispatch!(simd, simd => silhouettes::draw(simd, visible, rows.clone(), false, canvas, &ink));
            self.edges.draw(buffer, view, cue);
            self.edges.canvas.drain(|place, ink| ink.lay_on(&mut target.pixels_mut()[place]));
        }
        if self.thin.is_empty() && self.wire_ink.is_none() {
            return;
        }
        let mut canvas = std::mem::take(&mut self.thin.canvas);
        canvas.start(rows.clone());
        if self.wire_ink.is_some() {
            let ink = |draw: &Draw, depth| {
                let is_outlined = self.details[draw.instance] == Some(WireDetail::Outline);
                Some(self.wire_ink_of(draw).filter(|_| is_outlined)?.dimmed(cue(depth)))
            };
            dispatch!(simd, simd => silhouettes::draw(simd, visible, rows, true, &mut canvas, &ink));
        }
        self.thin.canvas = canvas;
        self.thin.draw(buffer, view, cue);
        match target.dots_mut() {
            Some(dots) => self.thin.canvas.drain(|place, ink| dots.set(place, ink)),
            None => self.thin.canvas.drain(|place, ink| ink.lay_on(&mut target.pixels_mut()[place])),
        }
    }
}

/// Each instance's triangles, once whatever their levels of detail.
fn surfaces<'a>(simd: SimdLevel, model: &'a Model, list: &'a DrawList) -> impl Iterator<Item = Wires<'a>> {
    let parts = list.draws.chunk_by(|a, b| a.first_id == b.first_id).map(|levels| &levels[0]);
    parts.filter(|draw| draw.primitive.is_surface()).map(move |draw| Wires { simd, model, draw })
}
