//! The rules: a wall leads to a room not yet seen, and after the last the night is over.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rastty::{Camera, Model};

use super::body::{Avatar, STEPS_PER_SECOND, Stance};
use super::room::Room;
use super::world::{Night, World};
use crate::options::camera::CameraOptions;

/// Steps in each half of the fade between two rooms.
const FADE: u32 = 24;
/// How far from the middle the eye gets before it has met a wall.
const REACH: f32 = 0.93;
/// Camera units a second. A room is 2 across.
const WALKING_SPEED: f32 = 0.6;

/// Where and when a game begins.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start {
    /// The night's number; the lowest if unset.
    pub night: Option<u32>,
    /// The first room's number; the lowest if unset.
    pub room: Option<u32>,
    /// Decides the order of the other rooms, and the paths of what wanders in them.
    pub seed: u64,
    /// The time that has already passed in the first room.
    pub seconds: f32,
    /// What the user has fixed of the first view.
    pub camera: CameraOptions,
}

#[derive(Clone, Copy, PartialEq)]
enum Passage {
    /// With so many steps of darkness left to lift.
    Inside(u32),
    /// With so many steps of darkness fallen.
    Leaving(u32),
    NightOver,
}

/// A world being played.
pub struct Game {
    pub(super) world: World,
    pub(super) room: Room,
    /// Index into the world's nights.
    pub(super) night: usize,
    /// The night's rooms in the order of the visit, and how many came before this one.
    route: Vec<usize>,
    seen: usize,
    passage: Passage,
    /// Since the room was entered.
    steps: u64,
    start: Start,
}

impl Game {
    /// Fails if the world lacks the night or the room.
    pub fn new(mut world: World, start: Start) -> Result<Self, String> {
        let night = find("night", start.night, world.nights.iter().map(|night| night.number))?;
        let plans = &world.nights[night].rooms;
        let first = find("room", start.room, plans.iter().map(|plan| plan.number))?;
        let route = route(&world.nights[night], first, start.seed);
        let room = build(&mut world, night, first, start.seed);
        let steps = (start.seconds * STEPS_PER_SECOND as f32).round() as u64;
        Ok(Self { world, room, night, route, seen: 0, passage: Passage::Inside(0), steps, start })
    }

    /// The numbers of the night and of the room.
    #[cfg(test)]
    pub fn night_and_room(&self) -> (u32, u32) {
        let night = &self.world.nights[self.night];
        (night.number, night.rooms[self.route[self.seen]].number)
    }

    /// Whether every room of the night has been seen and left.
    pub fn is_over(&self) -> bool {
        self.passage == Passage::NightOver
    }

    /// What could not be read so far, a line each.
    pub fn warnings(&self) -> &[String] {
        &self.world.warnings
    }

    pub(super) fn seed(&self) -> u64 {
        self.start.seed
    }

    /// Which room of the night this is, from 1, and how many there are.
    pub(super) fn progress(&self) -> (usize, usize) {
        (self.seen + 1, self.route.len())
    }

    /// The room's entrance, with the user's choices of camera.
    pub(super) fn opening(&self) -> Stance {
        let CameraOptions { yaw, pitch, distance, eye, target, .. } = self.start.camera;
        let mut stance = self.room.entrance();
        stance.eye.z = distance.unwrap_or(stance.eye.z);
        stance.gaze.y = pitch.map_or(stance.gaze.y, |pitch| -pitch);
        stance = stance.circled(yaw.unwrap_or(0.0));
        if eye.or(target).is_some() {
            let eye = eye.unwrap_or(stance.eye);
            stance = Stance::looking(eye, target.unwrap_or(Vec3::Y * eye.y));
        }
        stance
    }

    pub(super) fn speed(&self) -> f32 {
        WALKING_SPEED * self.room.config.speed
    }

    /// Starts a night, by its index, from its first room.
    pub(super) fn begin(&mut self, night: usize, body: &mut Avatar) {
        (self.night, self.route) = (night, route(&self.world.nights[night], 0, self.start.seed));
        self.enter(0, body);
    }

    fn enter(&mut self, seen: usize, body: &mut Avatar) {
        self.room = build(&mut self.world, self.night, self.route[seen], self.start.seed);
        (self.seen, self.passage, self.steps) = (seen, Passage::Inside(FADE), 0);
        *body = Avatar::at(self.room.entrance());
    }

    /// Follows one step of the body. A wall stops it, and if it `may_leave`, leads on.
    pub(super) fn step(&mut self, body: &mut Avatar, may_leave: bool) {
        self.steps += 1;
        let eye = &mut body.stance.eye;
        let inside = eye.xz().clamp(Vec2::splat(-REACH), Vec2::splat(REACH));
        let meets_wall = inside != eye.xz();
        (eye.x, eye.z) = inside.into();
        self.passage = match self.passage {
            Passage::Inside(dark) if meets_wall && may_leave => Passage::Leaving(dark),
            Passage::Inside(dark) => Passage::Inside(dark.saturating_sub(1)),
            Passage::Leaving(dark @ ..FADE) => Passage::Leaving(dark + 1),
            Passage::Leaving(_) if self.seen + 1 < self.route.len() => {
                return self.enter(self.seen + 1, body);
            }
            Passage::Leaving(_) | Passage::NightOver => {
                *body = Avatar::at(self.room.entrance());
                Passage::NightOver
            }
        };
    }

    pub(super) fn is_fading(&self) -> bool {
        !matches!(self.passage, Passage::Inside(0) | Passage::NightOver)
    }

    /// The room as it is `later` seconds after the last step, and the camera for it.
    pub(super) fn pose(
        &mut self,
        later: f64,
        stance: &Stance,
        aspect: f32,
        dimmed: bool,
    ) -> (&Model, Camera) {
        let dark = match self.passage {
            _ if dimmed => 0.5,
            Passage::Inside(dark) | Passage::Leaving(dark) => dark as f32 / FADE as f32,
            Passage::NightOver => 1.0,
        };
        let seconds = self.steps as f64 / f64::from(STEPS_PER_SECOND) + later;
        self.room.pose(seconds, stance, aspect, dark);
        (&self.room.model, stance.camera(self.start.camera.fov.unwrap_or(self.room.config.fov)))
    }
}

fn find(
    what: &str,
    wanted: Option<u32>,
    numbers: impl Iterator<Item = u32> + Clone,
) -> Result<usize, String> {
    let Some(wanted) = wanted else { return Ok(0) };
    numbers.clone().position(|number| number == wanted).ok_or_else(|| {
        let known: Vec<_> = numbers.map(|number| number.to_string()).collect();
        format!("there is no {what} {wanted}, only {}", known.join(", "))
    })
}

/// `first`, and then the night's other rooms in an order that the seed decides.
fn route(night: &Night, first: usize, seed: u64) -> Vec<usize> {
    let mut rooms: Vec<_> = (0..night.rooms.len()).collect();
    rooms.swap(0, first);
    fastrand::Rng::with_seed(seed ^ u64::from(night.number) << 32).shuffle(&mut rooms[1..]);
    rooms
}

fn build(world: &mut World, night: usize, room: usize, seed: u64) -> Room {
    let (plan, mut warnings) = (&world.nights[night].rooms[room], Vec::new());
    let room = Room::build(plan, seed.wrapping_add(u64::from(plan.number) << 16), &mut warnings);
    warnings.retain(|warning| !world.warnings.contains(warning));
    world.warnings.append(&mut warnings);
    room
}
