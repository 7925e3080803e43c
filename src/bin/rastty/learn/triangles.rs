//! Takes single triangles through the library's stages, so that their numbers can be shown.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use rastty::stages::{
    barycentrics, edge_function, edge_gradient, is_back_facing, is_top_left, look_at, perspective,
    perspective_correct, signed_area, viewport,
};
use rastty::{Camera, Model};

/// The rasterizer counts in 1/256 of a pixel.
const SUBPIXELS: f32 = 256.0;

/// What becomes of a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Classification {
    pub is_outside: bool,
    pub crosses_border: bool,
    pub faces_away: bool,
}

/// A camera over a picture.
#[derive(Clone, Copy)]
pub struct Framing {
    pub camera: Camera,
    pub aspect: f32,
    pub pixels: UVec2,
}

impl Framing {
    /// From an instance's mesh to clip space.
    fn clip_matrix(&self, model: &Model, instance: usize) -> Mat4 {
        perspective(self.camera.fov_degrees, self.aspect)
            * look_at(&self.camera)
            * model.to_world()
            * model.pose().transforms[instance]
    }

    /// For each instance, the class of each of its triangles.
    pub fn classify(&self, model: &Model) -> Vec<Vec<Classification>> {
        let near = self.camera.near();
        let of_instance = |instance: usize| {
            let (matrix, is_mirrored) = (self.clip_matrix(model, instance), is_mirrored(model, instance));
            let clip: Vec<Vec4> = model
                .pose()
                .positions(model.scene(), instance)
                .iter()
                .map(|at| matrix * at.extend(1.0))
                .collect();
            let class = |triangle: &[u32; 3]| {
                let corners = triangle.map(|vertex| clip[vertex as usize]);
                // A bit for each side of the frustum that a corner lies beyond.
                let [a, b, c] = corners.map(|at| {
                    Vec4::new(at.x, -at.x, at.y, -at.y).cmpgt(Vec4::splat(at.w)).bitmask()
                        | u32::from(at.w < near) << 4
                });
                let [p, q, r] = corners.map(|at| [at.x / at.w, -at.y / at.w]);
                let is_outside = a & b & c != 0;
                Classification {
                    is_outside,
                    crosses_border: !is_outside && a | b | c != 0,
                    faces_away: is_back_facing(signed_area(p, q, r)) != is_mirrored,
                }
            };
            model.scene().meshes[model.scene().instances[instance].mesh].triangles.iter().map(class).collect()
        };
        (0..model.scene().instances.len()).map(of_instance).collect()
    }

    /// `None` if there is no such triangle, or if it reaches behind the eye.
    pub fn triangle(&self, model: &Model, instance: usize, triangle: usize) -> Option<ScreenTriangle> {
        let matrix = viewport(self.pixels) * self.clip_matrix(model, instance);
        let corners = corners_of(model, instance, triangle)?.map(|corner| matrix * corner.extend(1.0));
        let w = corners.map(|corner| corner.w);
        let places = corners.map(|corner| corner.xy() / corner.w);
        let fits = w.iter().all(|&w| w >= self.camera.near())
            && places.iter().all(|at| at.abs().max_element() < 1e6);
        fits.then_some(ScreenTriangle { places, w })
    }
}

fn is_mirrored(model: &Model, instance: usize) -> bool {
    let by_skin = model.pose().deformed[instance].as_ref().is_some_and(|deformed| deformed.mirrored);
    (model.pose().transforms[instance].determinant() < 0.0) != by_skin
}

/// In the mesh's own space.
pub fn corners_of(model: &Model, instance: usize, triangle: usize) -> Option<[Vec3; 3]> {
    let scene = model.scene();
    let vertices = scene.meshes[scene.instances.get(instance)?.mesh].triangles.get(triangle)?;
    Some(vertices.map(|vertex| model.pose().positions(scene, instance)[vertex as usize]))
}

#[derive(Clone, Copy)]
pub struct ScreenTriangle {
    /// In pixels, whose centres are the whole numbers.
    pub places: [Vec2; 3],
    /// How far in front of the eye each corner lies.
    pub w: [f32; 3],
}

impl ScreenTriangle {
    /// For the edge opposite each corner, its function at a pixel, positive inside, and whether it owns
    /// the pixels that lie on it.
    fn edges(&self, pixel: Vec2) -> [(i64, bool); 3] {
        let fixed = |place: Vec2| (place * SUBPIXELS).to_array().map(|at| at.round_ties_even() as i64);
        let [a, b, c] = self.places.map(fixed);
        let edges =
            if signed_area(a, b, c) > 0 { [(b, c), (c, a), (a, b)] } else { [(c, b), (a, c), (b, a)] };
        edges.map(|(from, to)| {
            let gradient = edge_gradient(from, to);
            (edge_function(from, gradient, fixed(pixel)), is_top_left(gradient))
        })
    }

    pub fn covers(&self, pixel: Vec2) -> bool {
        self.edges(pixel).iter().all(|&(value, owns)| value > 0 || (value == 0 && owns))
    }

    /// The edge functions at a pixel, in square pixels.
    pub fn edge_values(&self, pixel: Vec2) -> [f32; 3] {
        self.edges(pixel).map(|(value, _)| value as f32 / (SUBPIXELS * SUBPIXELS))
    }

    /// The corners' weights on the surface.
    pub fn weights(&self, pixel: Vec2) -> Vec3 {
        let [of_a, of_b, of_c] = self.edge_values(pixel);
        let [b, c] = barycentrics([of_b, of_c], (of_a + of_b + of_c).recip());
        let over_w = Vec3::new(1.0 - b - c, b, c) / Vec3::from(self.w);
        let [b, c] = perspective_correct([over_w.y, over_w.z], over_w.element_sum().recip());
        Vec3::new(1.0 - b - c, b, c)
    }
}

#[cfg(test)]
mod tests {
    use rastty::{Cull, Framebuffer, Renderer, Settings};

    use super::*;

    #[test]
    fn the_stages_agree_with_the_renderer_at_every_pixel() {
        let model = Model::new(rastty::builtin("boxes").unwrap().scene);
        let projection =
            Framing { camera: Camera::orbit(20.0, 30.0, 3.0), aspect: 1.5, pixels: UVec2::new(60, 40) };
        let mut picture = Framebuffer::new(60, 40);
        picture.keep_surfaces(true);
        Renderer::new().render(
            &model,
            &projection.camera,
            &Settings { aa: 1, cull: Cull::On, ..Settings::default() },
            &mut picture,
        );
        let classes = projection.classify(&model);
        let seen: Vec<_> = (0..2400)
            .filter_map(|at| {
                Some((UVec2::new(at % 60, at / 60), picture.surface(at as usize % 60, at as usize / 60)?))
            })
            .collect();
        assert!(seen.len() > 500, "{} pixels", seen.len());
        for (pixel, surface) in seen {
            let triangle = projection.triangle(&model, surface.instance, surface.primitive).unwrap();
            let class = classes[surface.instance][surface.primitive];
            assert!(triangle.covers(pixel.as_vec2()) && !class.faces_away && !class.is_outside);
            assert!(
                (triangle.weights(pixel.as_vec2()).dot(triangle.w.into()) - surface.distance).abs() < 1e-3
            );
        }
    }
}
