//! A room as a scene: six tiled sides, two billboards and the overlays. Its floor runs from -1 to 1.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};
use rastty::Model;
use rastty::color::{linear_rgb, to_linear};
use rastty::scene::{Alpha, Bounds, Facing, Fog, Lighting, Material, Mesh, Overlay, Scene, Texture, Wrap};

use super::body::Stance;
use super::config::RoomConfig;
use super::pictures::{self, RoomPicture};
use super::wander;
use super::world::RoomPlan;

/// One unit of `CF.ini`, in which a room is 800 wide.
const UNIT: f32 = 2.0 / 800.0;
const EYE_HEIGHT: f32 = 140.0 * UNIT;
/// From the art to where the player starts.
const START_DISTANCE: f32 = 320.0 * UNIT;
/// The boxes that the billboards are fitted into.
const ART_BOX: Vec2 = Vec2::new(320.0 * UNIT, 260.0 * UNIT);
const MINI_BOX: Vec2 = Vec2::splat(110.0 * UNIT);
const MINI_FRAMES: u32 = 4;

/// A picture on the screen that keeps its proportions.
#[derive(Clone, Copy)]
struct Sign {
    overlay: usize,
    aspect: f32,
}

impl Sign {
    /// Fits it into `most` of the screen. `anchor` runs from 0 to 1 over the room that is left.
    fn show(self, model: &mut Model, screen_aspect: f32, most: Vec2, anchor: Vec2, opacity: f32) {
        let size = fit(self.aspect / screen_aspect, most);
        let overlay = &mut model.overlays[self.overlay];
        overlay.min = (1.0 - size) * anchor;
        (overlay.max, overlay.opacity) = (overlay.min + size, opacity);
    }
}

/// A room that is ready to draw.
pub struct Room {
    pub model: Model,
    pub config: RoomConfig,
    /// The words of `CREDIT.txt` and of `INTERACT.txt`.
    pub credit: String,
    pub remark: String,
    art_center: Vec3,
    art_size: Vec2,
    /// Its instance, and the height of its centre.
    mini: Option<(usize, f32)>,
    signs: [Option<Sign>; 2],
    is_animated: bool,
    seed: u64,
}

impl Room {
    /// What cannot be read is named in a warning, and a stand-in takes its place.
    pub fn build(plan: &RoomPlan, seed: u64, warnings: &mut Vec<String>) -> Self {
        let config = plan.config;
        let height = config.height * UNIT;
        let mut scene = Scene {
            fog: config.fog_end.map(|end| Fog { color: linear_rgb(config.fog_color), end: end * UNIT }),
            frame: Some(Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }),
            ..Scene::default()
        };
        add_sides(&mut scene, plan, warnings);

        let [art, mini, layer, credit, interact] =
            pictures::read(plan, ["ART", "MINI", "LAYER", "CREDIT", "INTERACT"], warnings);
        let art = RoomPicture::add(&mut scene.images, art.unwrap_or_else(|| pictures::placeholder(200)), 1);
        let art_box = ART_BOX.min(Vec2::new(f32::MAX, 0.95 * height));
        let (art_size, art_center) = (fit(art.aspect, art_box), Vec3::Y * art_box.y / 2.0);
        let instance = add_billboard(&mut scene, "art", art, art_size, Facing::Upright);
        scene.nodes[scene.instances[instance].node].transform = Mat4::from_translation(art_center);
        let mini = mini.map(|image| {
            let picture = RoomPicture::add(&mut scene.images, image, MINI_FRAMES);
            let size = fit(picture.aspect, MINI_BOX.min(art_box));
            (add_billboard(&mut scene, "mini", picture, size, Facing::Camera), size.y / 2.0)
        });

        let is_animated = mini.is_some() || (layer.is_some() && config.layer_frames > 1);
        let mut lay = |image, frames| {
            let RoomPicture { texture, aspect, .. } = RoomPicture::add(&mut scene.images, image, frames);
            scene.overlays.push(Overlay {
                texture,
                min: Vec2::ZERO,
                max: Vec2::ONE,
                keep_aspect: false,
                opacity: 1.0,
            });
            Sign { overlay: scene.overlays.len() - 1, aspect }
        };
        layer.map(|image| lay(image, config.layer_frames));
        let signs = [credit, interact].map(|image| Some(lay(pictures::trimmed(image?)?, 1)));
        lay(pictures::black(), 1);

        let [credit, remark] = ["CREDIT", "INTERACT"].map(|part| {
            let text =
                plan.text(part).and_then(|file| file.text().map_err(|error| warnings.push(error)).ok());
            text.unwrap_or_default().split_whitespace().take(200).collect::<Vec<_>>().join(" ")
        });
        Self {
            model: Model::new(scene),
            config,
            credit,
            remark,
            art_center,
            art_size,
            mini,
            signs,
            is_animated,
            seed,
        }
    }

    /// Whether it changes while the player stands still.
    pub fn is_animated(&self) -> bool {
        self.is_animated
    }

    /// Where the player comes in, facing the art.
    pub fn entrance(&self) -> Stance {
        let eye = Vec3::new(
            0.0,
            (EYE_HEIGHT * self.config.player_size).min(0.9 * self.config.height * UNIT),
            START_DISTANCE,
        );
        // A level gaze keeps upright edges straight, so only a very small or tall player tilts it.
        let reach = self.art_size.y / 8.0;
        Stance::looking(
            eye,
            self.art_center.with_y(eye.y.clamp(self.art_center.y - reach, self.art_center.y + reach)),
        )
    }

    /// Whether the middle of the view lies on the art.
    pub fn is_looking_at_art(&self, stance: &Stance) -> bool {
        let (to_art, ahead) = (self.art_center - stance.eye, stance.ahead());
        // The art stands square to the line from the eye.
        let distance = to_art.xz().length_squared() / to_art.xz().dot(ahead.xz());
        let miss = ahead * distance - to_art;
        distance > 0.0 && Vec2::new(miss.xz().length(), miss.y.abs()).cmple(self.art_size / 2.0).all()
    }

    /// Poses it for a frame, under `darkness` from 0 to 1.
    pub fn pose(&mut self, seconds: f64, stance: &Stance, aspect: f32, darkness: f32) {
        // After days, an `f32` would be too coarse for the strips.
        self.model.set_time(None, (seconds % 86_400.0) as f32);
        if let Some((instance, height)) = self.mini {
            let at = wander::position(self.seed, seconds * f64::from(self.config.mini_speed));
            self.model.place(instance, Mat4::from_translation(at.with_y(height)));
        }
        if let Some(credit) = self.signs[0] {
            credit.show(&mut self.model, aspect, Vec2::new(0.5, 0.2), Vec2::splat(0.02), 1.0);
        }
        if let Some(interact) = self.signs[1] {
            let opacity = f32::from(self.is_looking_at_art(stance));
            interact.show(&mut self.model, aspect, Vec2::new(0.9, 0.3), Vec2::new(0.5, 0.97), opacity);
        }
        if let Some(veil) = self.model.overlays.last_mut() {
            // It is laid on in linear light, where an even fade would seem to come all at the end.
            veil.opacity = 1.0 - to_linear(1.0 - darkness);
        }
    }
}

/// The largest size of these proportions within `most`.
fn fit(aspect: f32, most: Vec2) -> Vec2 {
    Vec2::new(aspect, 1.0) * (most.x / aspect).min(most.y)
}

fn add_sides(scene: &mut Scene, plan: &RoomPlan, warnings: &mut Vec<String>) {
    let RoomConfig { height, texture_repeat: across, .. } = plan.config;
    let parts = ["WALL", "WALL2", "WALL3", "WALL4", "FLOOR", "ROOF"];
    let [front, right, back, left, floor, roof] = pictures::read(plan, parts, warnings);
    let mut add = |image| RoomPicture::add(&mut scene.images, image, 1);
    let [front, floor, roof] = [(front, 120), (floor, 64), (roof, 160)]
        .map(|(image, grey)| add(image.unwrap_or_else(|| pictures::placeholder(grey))));
    let [right, back, left] = [right, back, left].map(|image| image.map_or(front, &mut add));

    let up = Vec3::Y * height * UNIT / 2.0;
    let walls = [(front, Vec3::NEG_Z), (right, Vec3::X), (back, Vec3::Z), (left, Vec3::NEG_X)];
    let walls = walls.map(|(picture, out)| {
        // The whole number of rows that comes nearest to the picture's proportions.
        let rows = (across * picture.aspect * up.y).round().max(1.0);
        (picture, [out + up, out.cross(Vec3::Y), up], rows)
    });
    let flats =
        [(floor, [Vec3::ZERO, Vec3::X, Vec3::NEG_Z], across), (roof, [2.0 * up, Vec3::X, Vec3::Z], across)];
    for (name, (picture, axes, rows)) in parts.into_iter().zip(walls.into_iter().chain(flats)) {
        // A picture that is shown once must not bleed its far edge into the corner.
        let wrap = [across, rows].map(|tiles| if tiles > 1.0 { Wrap::Repeat } else { Wrap::Clamp });
        let material = unlit(Texture { wrap, ..picture.texture }, Alpha::Opaque);
        scene.add(name, rectangle(axes, Vec2::new(across, rows)), material);
    }
}

fn add_billboard(scene: &mut Scene, name: &str, picture: RoomPicture, size: Vec2, facing: Facing) -> usize {
    let mesh = rectangle([Vec3::ZERO, Vec3::X * size.x / 2.0, Vec3::Y * size.y / 2.0], Vec2::ONE);
    let alpha = if picture.is_opaque { Alpha::Opaque } else { Alpha::Blend };
    let instance = scene.add(name, mesh, unlit(picture.texture, alpha));
    scene.instances[instance].facing = facing;
    instance
}

/// A rectangle from its centre and its half sides, under so many tiles.
fn rectangle([center, right, up]: [Vec3; 3], tiles: Vec2) -> Mesh {
    let corners = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
    Mesh {
        positions: corners.map(|at| center + right * (2.0 * at.x - 1.0) + up * (1.0 - 2.0 * at.y)).to_vec(),
        uvs: [corners.map(|at| at * tiles).to_vec(), Vec::new()],
        triangles: vec![[0, 1, 2], [0, 2, 3]],
        ..Mesh::default()
    }
}

fn unlit(texture: Texture, alpha: Alpha) -> Material {
    Material {
        color_map: Some(texture),
        lighting: Lighting::Unlit,
        alpha,
        single_sided: true,
        ..Material::white()
    }
}
