//! The list of what to draw: each visible part of each instance, with its matrices and its state.

use glam::{Affine3A, DAffine3, Mat3, Mat4, Vec3, Vec4, Vec4Swizzles};

use super::camera::Camera;
use super::project::Frustum;
use super::section::Section;
use super::stroke_width::StrokeWidth;
use super::transform::ViewProjection;
use crate::render::model::Model;
use crate::render::prepare::part::{Lod, MeshPart};
use crate::render::prepare::primitive::Primitive;
use crate::render::prepare::textures::FrameTextures;
use crate::scene::{Alpha, Bounds, Facing, Material};

/// In the visibility buffer, the number of a cap where two solids overlap.
pub const OVERLAP: u32 = u32::MAX;
/// The cap of a cut through object n has this number plus n.
pub const FIRST_CAP: u32 = OVERLAP - (1 << 22);
/// The number of the ground. Primitives have the numbers below it.
pub const GROUND: u32 = FIRST_CAP - 1;

/// Which faces are skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cull {
    /// Only back faces that cannot be seen, or that the file asks to hide.
    Auto,
    /// All back faces.
    On,
    /// None.
    Off,
    /// All front faces, which shows the far side from within.
    Front,
}

/// A side of a triangle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Face {
    Front,
    Back,
}

/// One level of one part of an instance.
#[derive(Clone)]
pub struct Draw {
    pub instance: usize,
    pub object: usize,
    /// The number of its material, unless the view replaces materials.
    pub material: Option<usize>,
    pub part: usize,
    pub lod: Lod,
    pub primitive: Primitive,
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
    /// The side that is skipped.
    pub cull: Option<Face>,
    /// The transform turns the winding over.
    pub mirrored: bool,
    /// Which pass draws it. Never [`Alpha::FromTexture`].
    pub alpha: Alpha,
    /// It is blended, and hides nothing anywhere.
    pub is_clear: bool,
    pub width: StrokeWidth,
}

impl Draw {
    /// Whether the pass for splats draws it.
    pub fn is_splats(&self) -> bool {
        self.primitive == Primitive::Splat && self.is_clear
    }
}

/// What decides a frame's draws.
#[derive(Clone, Copy)]
pub struct DrawParameters<'a> {
    pub model: &'a Model,
    pub textures: &'a FrameTextures<'a>,
    pub view: ViewProjection,
    /// Billboards face this camera, also while a light looks at them.
    pub viewer: &'a Camera,
    /// Samples along a pixel's side.
    pub aa: usize,
    pub cull: Cull,
    pub section: Option<Section>,
    /// Whether simplified levels may be drawn.
    pub lod: bool,
    /// Whether surfaces have their own materials, and so their alpha.
    pub materials: bool,
    /// Multiplies the size of points.
    pub point_size: f32,
}

impl DrawParameters<'_> {
    /// Calls `offer` for every draw, in the order of their numbers. Returns the number of triangles.
    pub fn list(&self, mut offer: impl FnMut(Draw, &MeshPart)) -> usize {
        let (model, scene) = (self.model, self.model.scene());
        let to_world = model.to_world();
        let cut = self.section.map(|section| to_world.inverse().transpose() * section.plane(&model.bounds()));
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
            let material_number = model.material_of(instance.mesh);
            let material = &scene.materials[material_number];
            let (alpha, is_clear) = self.alpha(material, instance.object);
            for (index, part) in posed.parts.iter().enumerate() {
                let ids = posed.geometry(index).len();
                let Some(next_id) = first_id.checked_add(ids).filter(|&next| next < GROUND) else { break };
                let draw = Draw {
                    part: index,
                    lod: part.exact(),
                    primitive: part.primitive,
                    first_id,
                    ids,
                    cull: self.culls(material, part, whole.eye),
                    material: self.materials.then_some(material_number),
                    alpha,
                    is_clear,
                    width: self.width(part, part.point_radius * whole.scale),
                    ..whole.clone()
                };
                match part.primitive {
                    Primitive::Splat => self.offer_splats(draw, part, &mut offer),
                    Primitive::Point | Primitive::Line | Primitive::Triangle => {
                        self.choose_levels(draw, part, &mut offer)
                    }
                }
                first_id = next_id;
            }
        }
        triangles
    }

    /// What all parts of an instance share, or `None` if it has shrunk to nothing.
    fn place(&self, instance: usize, to_world: Mat4, cut: Option<Vec4>) -> Option<Draw> {
        let to_view = invertible(Affine3A::from_mat4(self.view.world_to_view * to_world));
        let precise = DAffine3::from_cols_array(&to_view.to_cols_array().map(f64::from));
        let from_view =
            Affine3A::from_cols_array(&precise.inverse().to_cols_array().map(|value| value as f32));
        let axes = precise.matrix3;
        from_view.is_finite().then(|| Draw {
            instance,
            object: self.model.scene().instances[instance].object,
            material: None,
            part: 0,
            lod: Lod::InFileOrder,
            primitive: Primitive::Triangle,
            first_id: 0,
            ids: 0,
            frustum: Frustum::new(
                self.view.world_to_screen * to_world,
                self.view.near,
                cut.map(|cut| to_world.transpose() * cut),
            ),
            far: f32::INFINITY,
            to_view,
            from_view,
            eye: Mat4::from(from_view) * self.view.eye(),
            scale: axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length()) as f32,
            cull: None,
            is_clear: false,
            mirrored: (axes.determinant() < 0.0) != self.model.is_skin_mirrored(instance),
            alpha: Alpha::Opaque,
            width: StrokeWidth::default(),
        })
    }

    /// A draw's `alpha` and `is_clear`.
    fn alpha(&self, material: &Material, object: usize) -> (Alpha, bool) {
        let opacity = self.model.tint(object).opacity;
        if opacity < 1.0 || (self.materials && material.transmission > 0.0) {
            (Alpha::Blend, true)
        } else if self.materials {
            (self.textures.alpha(material), false)
        } else {
            (Alpha::Opaque, false)
        }
    }

    fn culls(&self, material: &Material, part: &MeshPart, eye: Vec4) -> Option<Face> {
        let is_within = |bounds: Bounds| {
            eye.w != 0.0 && eye.xyz().cmpge(bounds.min).all() && eye.xyz().cmple(bounds.max).all()
        };
        match self.cull {
            // The caps of a section are found by counting back faces.
            _ if self.section.is_some() => None,
            Cull::On => Some(Face::Back),
            Cull::Front => Some(Face::Front),
            Cull::Off => None,
            // From inside a model, its back faces are all there is to see.
            Cull::Auto if part.level(Lod::InFileOrder).bounds.is_some_and(is_within) => None,
            Cull::Auto => material.single_sided.then_some(Face::Back),
        }
    }

    /// Lines are a pixel wide. Points have a `radius` in view space, but never vanish.
    fn width(&self, part: &MeshPart, radius: f32) -> StrokeWidth {
        let (pixel, none) = (self.aa as f32, StrokeWidth::new(&self.view));
        match part.primitive {
            Primitive::Triangle => none,
            Primitive::Line => StrokeWidth { radius: pixel / 2.0, ..none },
            // The blur that keeps a splat from falling between samples reaches this far.
            Primitive::Splat if self.materials => StrokeWidth { radius: 2.0 * pixel, ..none },
            Primitive::Point | Primitive::Splat => {
                let is_dense = part.level(Lod::InFileOrder).primitives > 1000;
                let least =
                    if is_dense { (self.point_size - 1.0).max(0.0) / 2.0 } else { 0.75 * self.point_size };
                let radius_at_unit_w = radius * self.point_size / -self.view.step.y;
                StrokeWidth { radius: least * pixel, radius_at_unit_w, ..none }
            }
        }
    }

    fn offer_splats(&self, draw: Draw, part: &MeshPart, offer: &mut impl FnMut(Draw, &MeshPart)) {
        if !self.materials {
            return offer(draw, part);
        }
        let draw = Draw { alpha: Alpha::Blend, is_clear: true, ..draw };
        if self.lod {
            self.choose_levels(draw, part, offer)
        } else {
            offer(Draw { lod: Lod::InFileOrder, ..draw }, part)
        }
    }

    /// Gives each level the range of w in which its error stays under half a pixel.
    fn choose_levels(&self, mut draw: Draw, part: &MeshPart, offer: &mut impl FnMut(Draw, &MeshPart)) {
        let view = &self.view;
        // Perspective magnifies most in the corners of the screen.
        let stretch = if view.orthographic { 1.0 } else { view.corner.extend(1.0).length() };
        let half_pixel = view.step.abs().min_element() * self.aa as f32 / 2.0;
        for (number, level) in part.coarse_levels().iter().enumerate().filter(|_| self.lod) {
            let near = level.error * draw.scale * stretch / half_pixel;
            let mut coarser = Draw { lod: Lod::Coarse(number), ..draw.clone() };
            coarser.frustum.near = near.max(view.near);
            coarser.width = self.width(part, part.point_radius.max(1.2 * level.error) * draw.scale);
            // The ranges overlap, so that no crack opens where two levels meet. Splats would double.
            let overlap = if view.orthographic || draw.is_splats() { 1.0 } else { 1.05 };
            offer(Draw { far: near * overlap, ..draw }, part);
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
