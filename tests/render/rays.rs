//! A ray caster in double precision, which shares nothing with the rasterizer.

use glam::{DVec2, DVec3, Vec3};
use rastty::Camera;
use rastty::Framebuffer;

pub struct Ray {
    origin: DVec3,
    /// A step of 1 along it is a step of 1 along the camera's axis.
    direction: DVec3,
}

impl Ray {
    /// Through the centre of a pixel, or a place near it.
    pub fn new(camera: &Camera, picture: &Framebuffer, (x, y): (usize, usize), offset: DVec2) -> Self {
        let (eye, target) = (camera.eye.as_dvec3(), camera.target.as_dvec3());
        let forward = (target - eye).normalize();
        let right = forward.cross(DVec3::Y).normalize();
        let size = DVec2::new(picture.width() as f64, picture.height() as f64);
        let place = (2.0 * (DVec2::new(x as f64, y as f64) + 0.5 + offset) - size) / size.y;
        let slope = (f64::from(camera.fov_degrees).to_radians() / 2.0).tan();
        let sideways = (right * place.x + forward.cross(right) * place.y) * slope;
        match camera.orthographic {
            true => {
                Self { origin: eye - forward * 50.0 + sideways * eye.distance(target), direction: forward }
            }
            false => Self { origin: eye, direction: forward + sideways },
        }
    }

    pub fn at(&self, distance: f64) -> Vec3 {
        (self.origin + self.direction * distance).as_vec3()
    }

    /// How far along it a triangle is met.
    pub fn meet(&self, corners: [Vec3; 3]) -> Option<f64> {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3() - self.origin);
        let normal = (b - a).cross(c - a);
        let distance = a.dot(normal) / self.direction.dot(normal);
        let hit = self.direction * distance;
        let is_inside = [(a, b), (b, c), (c, a)]
            .iter()
            .all(|&(from, to)| (to - from).cross(hit - from).dot(normal) >= 0.0);
        (is_inside && distance >= f64::from(Camera::NEAR)).then_some(distance)
    }
}

/// Which triangle a pixel shows, if any; `None` if an edge runs too near its centre to say.
pub fn nearest(
    triangles: &[[Vec3; 3]],
    camera: &Camera,
    picture: &Framebuffer,
    pixel: (usize, usize),
) -> Option<Option<usize>> {
    let answers = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|offset| {
        let ray = Ray::new(camera, picture, pixel, offset * 0.05);
        let hits = triangles.iter().enumerate().filter_map(|(number, &each)| Some((number, ray.meet(each)?)));
        hits.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(number, _)| number)
    });
    answers.iter().all(|answer| *answer == answers[0]).then_some(answers[0])
}
