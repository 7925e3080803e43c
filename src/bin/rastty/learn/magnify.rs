//! A few pixels as large squares, which are drawn as a model like any other.

use glam::{IVec2, Vec2, Vec3};
use rastty::scene::{Bounds, Lighting, Material, Mesh, Scene};
use rastty::{Camera, Mark, Model};

/// A window on a picture, with each pixel's centre at whole numbers.
pub struct Magnifier {
    pub first: IVec2,
    pub size: IVec2,
}

impl Magnifier {
    /// About `middle`, with at most `rows` pixels from top to bottom of a panel of this width over height.
    pub fn new(middle: Vec2, rows: i32, aspect: f32) -> Self {
        let size = IVec2::new((rows as f32 * aspect) as i32, rows).max(IVec2::ONE);
        Self { first: (middle - (size - 1).as_vec2() / 2.0).round().as_ivec2(), size }
    }

    /// From the picture to the squares' scene.
    fn place(&self, pixel: Vec2) -> Vec3 {
        ((pixel - self.first.as_vec2() - (self.size - 1).as_vec2() / 2.0) * Vec2::new(2.0, -2.0)
            / self.size.y as f32)
            .extend(0.0)
    }

    pub fn pixels(&self) -> impl Iterator<Item = IVec2> {
        (0..self.size.y).flat_map(move |y| (0..self.size.x).map(move |x| self.first + IVec2::new(x, y)))
    }

    pub fn model(&self, color_of: impl Fn(IVec2) -> [u8; 3]) -> Model {
        let mut mesh = Mesh::default();
        for pixel in self.pixels() {
            let (first, [red, green, blue]) = (mesh.positions.len() as u32, color_of(pixel));
            let corners = [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)];
            mesh.positions.extend(corners.map(|offset| self.place(pixel.as_vec2() + Vec2::from(offset))));
            mesh.colors.extend([[red, green, blue, 255]; 4]);
            mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        }
        let mut scene = Scene { frame: Some(Bounds { min: -Vec3::ONE, max: Vec3::ONE }), ..Scene::default() };
        scene.add("pixels", mesh, Material { lighting: Lighting::Unlit, ..Material::white() });
        Model::new(scene)
    }

    /// Sees the squares from -1 to 1 in height.
    pub fn camera() -> Camera {
        Camera { eye: Vec3::Z, target: Vec3::ZERO, fov_degrees: 90.0, orthographic: true }
    }

    pub fn line(&self, ends: [Vec2; 2], color: [u8; 3]) -> Mark {
        Mark { ends: ends.map(|end| self.place(end)), color, width: 1.0, on_top: true }
    }
}
