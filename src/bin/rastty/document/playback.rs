//! Which clip plays, and where it has got to.

use rastty::scene::Scene;
use rastty::{Grid, Style};

use super::names::{find_one, next_or_none};

/// One key press, in seconds.
const STEP: f32 = 1.0 / 30.0;

/// What a key asks of the playback.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayAction {
    Pause,
    Step(i8),
    Speed(i8),
    NextClip,
}

#[derive(Clone, Copy, Debug)]
pub struct Playback {
    clip: Option<usize>,
    /// Of the clip, in seconds.
    duration: f32,
    time: f32,
    speed: f32,
    pub paused: bool,
}

impl Playback {
    /// `wanted` is a clip's name, its number from 1, or `none`. With a `time`, it starts paused there.
    pub fn new(scene: &Scene, wanted: Option<&str>, time: Option<f32>) -> Result<Self, String> {
        let clips = &scene.clips;
        let clip = match wanted
            .map(|text| (text, find_one("animation", clips.iter().map(|clip| &clip.name), text)))
        {
            None => (!clips.is_empty()).then_some(0),
            Some(("none", Err(_))) => None,
            Some((_, clip)) => Some(clip?),
        };
        let mut playback = Self { paused: time.is_some(), ..Self::default() };
        playback.choose(scene, clip);
        playback.seek(time.unwrap_or(0.0));
        Ok(playback)
    }

    /// The clip's number and length, if it has any length.
    pub fn motion(&self) -> Option<(usize, f32)> {
        self.clip.filter(|_| self.duration > 0.0).map(|clip| (clip, self.duration))
    }

    pub fn is_playing(&self) -> bool {
        !self.paused && self.motion().is_some()
    }

    pub fn advance(&mut self, seconds: f32) {
        self.seek(self.time + seconds * self.speed);
    }

    /// Moves by a share of the loop.
    pub fn skip(&mut self, share: f32) {
        self.seek(self.time + share * self.duration);
    }

    /// Carries on where an earlier version of the model was, if its clip is still there.
    pub fn resume(&mut self, earlier: &Self, scene: &Scene) {
        if earlier.clip.is_some_and(|clip| clip < scene.clips.len()) {
            *self = *earlier;
            self.choose(scene, earlier.clip);
            self.seek(earlier.time);
        }
    }

    /// The clip and the seconds into it.
    pub fn moment(&self) -> (Option<usize>, f32) {
        (self.clip, self.time)
    }

    pub fn apply(&mut self, action: PlayAction, scene: &Scene) {
        match action {
            PlayAction::Pause => self.paused ^= true,
            PlayAction::Step(by) => {
                self.paused = true;
                self.seek(self.time + f32::from(by) * STEP);
            }
            PlayAction::Speed(by) => self.speed = (self.speed * 2_f32.powi(by.into())).clamp(0.0625, 16.0),
            // After the last clip comes the pose at rest.
            PlayAction::NextClip => self.choose(scene, next_or_none(self.clip, scene.clips.len())),
        }
    }

    /// Writes the clip and its time on one row, and returns the column after them.
    pub fn report(&self, scene: &Scene, grid: &mut Grid, row: usize) -> usize {
        let Some(clip) = self.clip else {
            return if scene.clips.is_empty() { 0 } else { grid.text(0, row, " no clip ", Style::DIM) };
        };
        let (name, time, duration) = (&scene.clips[clip].name, self.time, self.duration);
        let mut at = grid.text(
            0,
            row,
            format_args!(" clip {}/{} {name:.24} {time:.2}/{duration:.2} s ", clip + 1, scene.clips.len()),
            Style::PANEL,
        );
        if self.speed != 1.0 {
            at = grid.text(at, row, format_args!("×{} ", self.speed), Style::ACCENT);
        }
        grid.text(at, row, if self.paused { "paused " } else { "" }, Style::ACCENT)
    }

    fn choose(&mut self, scene: &Scene, clip: Option<usize>) {
        self.clip = clip;
        self.time = 0.0;
        self.duration = clip.map_or(0.0, |clip| scene.clips[clip].duration);
    }

    /// Times past the end loop. The end itself can be shown.
    fn seek(&mut self, time: f32) {
        let loops = self.duration > 0.0 && time != self.duration;
        self.time = if loops { time.rem_euclid(self.duration) } else { self.duration };
    }
}

impl Default for Playback {
    fn default() -> Self {
        Self { clip: None, duration: 0.0, time: 0.0, speed: 1.0, paused: false }
    }
}
