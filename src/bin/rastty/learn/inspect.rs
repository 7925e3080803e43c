//! All that the pipeline knows about one pixel.

use glam::{Mat3, UVec2, Vec2, Vec3};
use rastty::stages::interpolate;
use rastty::{Format, Framebuffer, Grid, Model, PixelSurface};

use super::steps::Step;
use super::triangles::{Framing, ScreenTriangle, corners_of};

pub struct Picked {
    pub pixel: UVec2,
    pub surface: Option<PixelSurface>,
    pub triangle: Option<ScreenTriangle>,
}

impl Picked {
    /// At a place from 0 to 1 on a picture that has kept its surfaces, or else on what is nearest its middle.
    pub fn new(
        place: Option<Vec2>,
        step: Step,
        picture: &Framebuffer,
        model: &Model,
        projection: &Framing,
    ) -> Self {
        let size = projection.pixels;
        let surface_at = |pixel: UVec2| picture.surface(pixel.x as usize, pixel.y as usize);
        let covered = (0..size.x * size.y)
            .map(|at| UVec2::new(at % size.x, at / size.x))
            .filter(|&pixel| surface_at(pixel).is_some());
        // A little below the middle, most models face the camera. A cell is most telling on the outline.
        let wanted =
            size.as_vec2() * if step == Step::Cells { Vec2::new(0.1, 0.9) } else { Vec2::new(0.5, 0.68) };
        let nearest = || {
            covered.min_by_key(|pixel| pixel.as_vec2().distance_squared(wanted) as u32).unwrap_or(size / 2)
        };
        let pixel = place.map_or_else(nearest, |place| {
            (place * size.as_vec2()).as_uvec2().min(size.saturating_sub(UVec2::ONE))
        });
        let surface = surface_at(pixel);
        let triangle =
            surface.and_then(|surface| projection.triangle(model, surface.instance, surface.primitive));
        Self { pixel, surface, triangle }
    }

    /// The column and the row of its cell.
    pub fn cell(&self, format: &Format) -> [usize; 2] {
        [0, 1].map(|axis| self.pixel[axis] as usize / format.pixels_per_cell()[axis])
    }

    /// Its cell's glyph, and the bytes that write it, with the escape character made visible.
    pub fn encoded(&self, picture: &Framebuffer, format: Format) -> (char, String) {
        let [across, down] = format.pixels_per_cell();
        let [column, row] = self.cell(&format);
        let mut alone = Framebuffer::new(across, down);
        for (at, pixel) in alone.pixels_mut().iter_mut().enumerate() {
            *pixel = picture.pixel(column * across + at % across, row * down + at / across);
        }
        let bytes = rastty::print(&alone, format);
        let text = String::from_utf8_lossy(&bytes)
            .trim_end_matches('\n')
            .trim_end_matches("\x1b[0m")
            .replace('\x1b', "\\e");
        (Grid::of(&alone, format).row(0)[0].glyph, text)
    }

    /// Names and values, for the inspector.
    pub fn facts(&self, model: &Model, picture: &Framebuffer, format: Format) -> Vec<(&'static str, String)> {
        let three = |values: Vec3| format!("{:.2} {:.2} {:.2}", values.x, values.y, values.z);
        let mut facts = vec![("pixel", format!("{}, {}", self.pixel.x, self.pixel.y))];
        match self.surface {
            None => facts.push(("triangle", "none".into())),
            Some(surface) => {
                facts.push((
                    "triangle",
                    format!("{} of {}", surface.primitive, model.scene().objects[surface.object]),
                ));
                let weights = self.triangle.map(|triangle| triangle.weights(self.pixel.as_vec2()));
                facts.extend(weights.map(|weights| ("weights", three(weights))));
                facts.push(("depth", format!("1/w = 1/{:.2}", surface.distance)));
                facts.extend(
                    weights
                        .and_then(|weights| normal(model, &surface, weights))
                        .map(|normal| ("normal", three(normal))),
                );
            }
        }
        let [red, green, blue, _] = picture.pixel(self.pixel.x as usize, self.pixel.y as usize);
        let (glyph, escapes) = self.encoded(picture, format);
        facts.extend([
            ("colour", format!("{red} {green} {blue}")),
            ("glyph", format!("{glyph} U+{:04X}", u32::from(glyph))),
            ("bytes", escapes),
        ]);
        facts
    }
}

/// In the world.
fn normal(model: &Model, surface: &PixelSurface, weights: Vec3) -> Option<Vec3> {
    let mesh = &model.scene().meshes[model.scene().instances[surface.instance].mesh];
    let normals =
        model.pose().deformed[surface.instance].as_ref().map_or(&mesh.normals, |deformed| &deformed.normals);
    let [a, b, c] = corners_of(model, surface.instance, surface.primitive)?;
    let own = match normals.is_empty() {
        true => (b - a).cross(c - a),
        false => interpolate(
            mesh.triangles[surface.primitive].map(|vertex| normals[vertex as usize]),
            [weights.y, weights.z],
        ),
    };
    let to_world = Mat3::from_mat4(model.to_world() * model.pose().transforms[surface.instance]);
    (to_world.inverse().transpose() * own).try_normalize()
}
