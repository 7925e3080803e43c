//! The list of what to draw: each visible part of each instance, with its matrices and its state.

use glam::{Affine3A, DAffine3, Mat3, Mat4, Vec3, Vec4, Vec4Swizzles};

use super::clip::Frustum;
use super::stroke::Pen;
use crate::render::camera::Lens;
use crate::render::model::Model;
use crate::render::prepare::{Form, Part, Shape};
use crate::render::{Camera, Cull, Settings, View};
use crate::scene::{Alpha, Facing, Material};

/// The number of the cap over a section's cut, in the visibility buffer.
pub const CAP: u32 = u32::MAX;
/// The number of the ground. Primitives have the numbers below it.
pub const GROUND: u32 = CAP - 1;

/// One level of one part of an instance.
#[derive(Clone)]
pub struct Draw {
    pub instance: usize,
    pub part: usize,
    pub form: Form,
    pub shape: Shape,
    /// Its primitives are numbered from here in the visibility buffer.
    pub first_id: u32,
    pub ids: u32,
    pub frustum: Frustum,
    /// Clusters beyond this w are left to a coarser level.
    pub far: f32,
    pub to_view: Affine3A,
    pub from_view: Affine3A,
    /// The eye in the mesh's space; w is 0 for a direction.
    pub eye: Vec4,
    /// The greatest factor by which `to_view` lengthens things.
    pub scale: f32,
    pub cull: bool,
    /// The transform turns the winding over.
    pub mirrored: bool,
    pub alpha: Alpha,
    pub pen: Pen,
}

/// A viewpoint, and what else decides the list.
pub struct Brief<'a> {
    pub model: &'a Model,
    pub settings: &'a Settings,
    pub lens: Lens,
    /// Billboards face this camera, also while a light looks at them.
    pub viewer: &'a Camera,
    /// Samples along a pixel's side.
    pub aa: usize,
    pub cull: Cull,
}

impl Brief<'_> {
    /// Calls `offer` for every draw, in the order of their numbers. Returns the number of triangles.
    pub fn list(&self, mut offer: impl FnMut(Draw, &Part)) -> usize {
        let (model, scene) = (self.model, self.model.scene());
        let to_world = model.to_world();
        let cut = self
            .settings
            .section
            .map(|section| to_world.inverse().transpose() * section.plane(&model.bounds()));
        let (mut first_id, mut triangles) = (0u32, 0);

        for (number, instance) in scene.instances.iter().enumerate() {
            if model.is_hidden(number) {
                continue;
            }
            let posed = model.posed(number);
            triangles += posed.mesh.triangles.len();
            let placed =
                face_viewer(to_world * model.pose().transforms[number], instance.facing, self.viewer);
            let Some(whole) = self.place(number, placed, cut) else { continue };
            let material = &scene.materials[posed.mesh.material];
            for (index, part) in posed.parts.iter().enumerate() {
                let ids = posed.geometry(index).len();
                let Some(next_id) = first_id.checked_add(ids).filter(|&next| next < GROUND) else { break };
                let draw = Draw {
                    part: index,
                    form: part.exact(),
                    shape: part.shape,
                    first_id,
                    ids,
                    cull: self.culls(material, part, whole.eye),
                    alpha: if self.settings.view == View::Shaded { material.alpha } else { Alpha::Opaque },
                    pen: self.pen(part, part.point_radius * whole.scale),
                    ..whole.clone()
                };
                self.choose_levels(draw, part, &mut offer);
                first_id = next_id;
            }
        }
        triangles
    }

    /// What all parts of an instance share, or `None` if it has shrunk to nothing.
    fn place(&self, instance: usize, to_world: Mat4, cut: Option<Vec4>) -> Option<Draw> {
        let to_view = invertible(Affine3A::from_mat4(self.lens.world_to_view * to_world));
        let precise = DAffine3::from_cols_array(&to_view.to_cols_array().map(f64::from));
        let from_view =
            Affine3A::from_cols_array(&precise.inverse().to_cols_array().map(|value| value as f32));
        let axes = precise.matrix3;
        from_view.is_finite().then(|| Draw {
            instance,
            part: 0,
            form: Form::InFileOrder,
            shape: Shape::Triangle,
            first_id: 0,
            ids: 0,
            frustum: Frustum::new(
                self.lens.world_to_screen * to_world,
                cut.map(|cut| to_world.transpose() * cut),
            ),
            far: f32::INFINITY,
            to_view,
            from_view,
            eye: Mat4::from(from_view) * self.lens.eye(),
            scale: axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length()) as f32,
            cull: false,
            mirrored: axes.determinant() < 0.0,
            alpha: Alpha::Opaque,
            pen: Pen::default(),
        })
    }

    fn culls(&self, material: &Material, part: &Part, eye: Vec4) -> bool {
        let is_within = |bounds: crate::scene::Bounds| {
            eye.w != 0.0 && eye.xyz().cmpge(bounds.min).all() && eye.xyz().cmple(bounds.max).all()
        };
        match self.cull {
            // The caps of a section are found by counting back faces.
            _ if self.settings.section.is_some() => false,
            Cull::On => true,
            Cull::Off => false,
            // From inside a model, its back faces are all there is to see.
            Cull::Auto => {
                material.single_sided && !part.level(Form::InFileOrder).bounds.is_some_and(is_within)
            }
        }
    }

    /// Lines are a pixel wide. Points have a `radius` in view space, but never vanish.
    fn pen(&self, part: &Part, radius: f32) -> Pen {
        let is_dense = part.shape == Shape::Point && part.level(Form::InFileOrder).primitives > 1000;
        Pen {
            radius: if is_dense {
                0.0
            } else {
                self.aa as f32 * if part.shape == Shape::Line { 0.5 } else { 0.75 }
            },
            radius_at_unit_w: radius / -self.lens.step.y,
            ..Pen::new(&self.lens)
        }
    }

    /// Gives each level the range of w in which its error stays under half a pixel.
    fn choose_levels(&self, mut draw: Draw, part: &Part, offer: &mut impl FnMut(Draw, &Part)) {
        let allowed =
            self.settings.level_of_detail && !self.settings.painter && self.settings.view != View::Overhang;
        let lens = &self.lens;
        // Perspective magnifies most in the corners of the screen.
        let stretch = if lens.orthographic { 1.0 } else { lens.corner.extend(1.0).length() };
        let half_pixel = lens.step.abs().min_element() * self.aa as f32 / 2.0;
        for (number, level) in part.coarse_levels().iter().enumerate().filter(|_| allowed) {
            let near = level.error * draw.scale * stretch / half_pixel;
            let mut coarser = Draw { form: Form::Coarse(number), ..draw.clone() };
            coarser.frustum.near = near.max(Camera::NEAR);
            if part.shape == Shape::Point {
                coarser.pen = self.pen(part, part.point_radius.max(1.2 * level.error) * draw.scale);
            }
            // The ranges overlap, so that no crack opens where two levels meet.
            offer(Draw { far: near * if lens.orthographic { 1.0 } else { 1.05 }, ..draw }, part);
            draw = coarser;
        }
        offer(draw, part);
    }
}

/// Turns a billboard's +Z to the viewer, keeping its place and its size.
fn face_viewer(to_world: Mat4, facing: Facing, viewer: &Camera) -> Mat4 {
    let origin = to_world.w_axis.xyz();
    let to_eye = || if viewer.orthographic { viewer.eye - viewer.target } else { viewer.eye - origin };
    let back = match facing {
        Facing::Fixed => return to_world,
        Facing::Upright => to_eye().with_y(0.0),
        Facing::Camera => to_eye(),
    };
    let [right, up, back] = Camera { eye: back, target: Vec3::ZERO, ..*viewer }.axes();
    let sizes = Vec3::from([0, 1, 2].map(|axis| to_world.col(axis).length()));
    Mat4::from_mat3_translation(Mat3::from_cols(right, up, back) * Mat3::from_diagonal(sizes), origin)
}

/// Shading needs the inverse, so a transform that flattens one axis is given a hair of thickness.
fn invertible(mut transform: Affine3A) -> Affine3A {
    let axes = &mut transform.matrix3;
    for axis in 0..3 {
        if axes.col(axis) == glam::Vec3A::ZERO {
            let (next, last) = (axes.col((axis + 1) % 3), axes.col((axis + 2) % 3));
            *axes.col_mut(axis) = next.normalize_or_zero().cross(last) * 1e-3;
        }
    }
    transform
}

/// The draw that a primitive's number belongs to.
pub fn find(draws: &[Draw], id: u32) -> Option<&Draw> {
    draws[..draws.partition_point(|draw| draw.first_id <= id)]
        .last()
        .filter(|draw| id - draw.first_id < draw.ids)
}
