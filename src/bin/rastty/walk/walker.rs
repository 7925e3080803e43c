//! The first-person program: input moves a body in fixed steps, through a game or a model.

use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind};
use glam::Vec2;

use super::body::{Body, Stance};
use super::controls::Controls;
use super::flight::Flight;
use super::game::Game;
use super::keys::{Action, KEYS, MENU_KEYS, MenuAction};
use super::tour::LAP_SECONDS;
use super::{STEPS_PER_SECOND, text};
use crate::session::{Activity, App, Context, Figures, Flow, Shot, Stage, Waker};
use crate::viewer::{self, Exhibit};
use rastty::Settings;
use rastty::{Grid, Style};

const STEP: Duration = Duration::from_nanos(1_000_000_000 / STEPS_PER_SECOND as u64);
/// Time beyond this in one piece was spent suspended, and is not made up for.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// Camera units a second. A model is 2 across.
const FLYING_SPEED: f32 = 0.8;
/// The samples that a moving frame of a room is given, if that is more than one a pixel.
const ROOM_SAMPLES: usize = 48_000;

enum Place {
    Rooms(Box<Game>, Settings),
    Model(Box<Flight>),
}

/// A player in a game or in a model.
pub struct Walker {
    place: Place,
    body: Body,
    controls: Controls,
    /// Time that has not made a whole step yet.
    remainder: Duration,
    /// How often the speed has been doubled.
    gear: i32,
    circles: bool,
    /// The night that is chosen, while the menu is open.
    menu: Option<usize>,
    /// Whether keys are still repeating from the walk that opened the menu.
    overruns: bool,
    help: bool,
    notice: Option<(String, Style)>,
    /// How many of a game's warnings have had their notice.
    warned: usize,
    changed: bool,
}

impl Walker {
    /// Plays a game. If it `circles`, it walks around the art until the player takes over.
    pub fn in_rooms(game: Game, settings: Settings, circles: bool) -> Self {
        let body = Body::at(game.opening());
        let notice = "Walk with WASD or the arrows. Every wall leads to another room.";
        Self { body, ..Self::new(Place::Rooms(Box::new(game), settings), circles, notice) }
    }

    /// Flies through a model, from where the exhibit's camera stands.
    pub fn in_model(mut exhibit: Exhibit, waker: &Waker) -> Self {
        let circles = std::mem::take(&mut exhibit.spin);
        Self::new(
            Place::Model(Box::new(Flight::new(exhibit, waker))),
            circles,
            "Fly with WASD or the arrows; e rises and c sinks.",
        )
    }

    fn new(place: Place, circles: bool, notice: &str) -> Self {
        Self {
            place,
            body: Body::default(),
            controls: Controls::default(),
            remainder: Duration::ZERO,
            gear: 0,
            circles,
            menu: None,
            overruns: false,
            help: false,
            notice: Some((notice.to_owned(), Style::DIM)),
            warned: 0,
            changed: true,
        }
    }

    /// The game, unless this is a flight.
    pub fn game(&self) -> Option<&Game> {
        match &self.place {
            Place::Rooms(game, _) => Some(game),
            Place::Model(_) => None,
        }
    }

    /// Where the player is after the last whole step, and the direction of view.
    #[cfg(test)]
    pub fn pose(&self) -> [glam::Vec3; 2] {
        [self.body.stance.eye, self.body.stance.ahead()]
    }

    fn key(&mut self, key: &KeyEvent, context: &Context) -> Flow {
        // Shift and Caps Lock may differ between a press and its release.
        let code = key.code.as_char().map_or(key.code, |letter| KeyCode::Char(letter.to_ascii_lowercase()));
        let key = &KeyEvent { code, ..*key };
        let action = KEYS.action(key);
        if let (Some(Action::Move(motion)), true) = (action, self.menu.is_none() || self.overruns) {
            self.controls.key(motion, key.kind, context.key_releases);
            (self.circles, self.notice) =
                (false, self.notice.take().filter(|(_, style)| *style == Style::ALERT));
            return Flow::Continue;
        }
        if key.kind == KeyEventKind::Release || matches!(code, KeyCode::Modifier(_)) {
            return Flow::Continue;
        }
        (self.notice, self.changed) = (None, true);
        if let (Some(chosen), Some(action), Place::Rooms(game, _)) =
            (self.menu, MENU_KEYS.action(key), &mut self.place)
        {
            self.menu = match action {
                MenuAction::Choose(by) => {
                    Some(chosen.saturating_add_signed(by).min(game.world.nights.len() - 1))
                }
                MenuAction::Begin => {
                    game.begin(chosen, &mut self.body);
                    None
                }
            };
            return Flow::Continue;
        }
        action.map_or(Flow::Continue, |action| self.act(action, context))
    }

    fn act(&mut self, action: Action, context: &Context) -> Flow {
        let can_resume = self.game().is_some_and(|game| !game.is_over());
        match (action, &mut self.place) {
            (Action::Look(action), Place::Rooms(_, settings)) => viewer::restyle(action, settings),
            (Action::Look(action), Place::Model(flight)) => {
                viewer::restyle(action, &mut flight.exhibit.settings)
            }
            (Action::Speed(by), _) => {
                self.gear = (self.gear + by).clamp(-8, 3);
                self.notice = Some((format!("speed ×{}", 2_f32.powi(self.gear)), Style::PANEL));
            }
            (Action::Circle, _) => self.circles ^= true,
            (Action::Reset, Place::Rooms(game, _)) => self.body = Body::at(game.room.entrance()),
            (Action::Reset, Place::Model(flight)) => self.body = Body::at(flight.takeoff(context.aspect)),
            (Action::Menu, Place::Rooms(game, _)) if can_resume => {
                (self.menu, self.controls) = (self.menu.xor(Some(game.night)), Controls::default());
            }
            (Action::Help, _) => self.help ^= true,
            (Action::Escape, _) if self.help => self.help = false,
            (Action::Escape, _) if self.menu.is_some() && can_resume => self.menu = None,
            (Action::Escape | Action::Quit, _) => return Flow::Quit,
            (Action::NextMode, _) => return Flow::NextMode,
            (Action::Move(_) | Action::Menu, _) => {}
        }
        Flow::Continue
    }

    fn step(&mut self) {
        let push = self.controls.step();
        self.overruns &= !self.controls.is_idle();
        if self.menu.is_some() {
            return;
        }
        let speed = self.game().map_or(FLYING_SPEED, Game::speed) * 2_f32.powi(self.gear);
        self.body.step(push, speed, self.game().is_none());
        if self.circles {
            self.body.stance = self.body.stance.circled(360.0 / LAP_SECONDS * STEP.as_secs_f32());
        }
        self.changed |= self.body.is_moving();
        if let Place::Rooms(game, _) = &mut self.place {
            self.changed |= game.is_fading();
            game.step(&mut self.body, push.travel != glam::Vec3::ZERO);
            if game.is_over() {
                (self.menu, self.overruns) = (Some((game.night + 1) % game.world.nights.len()), true);
            }
        }
    }

    fn stance(&self) -> Stance {
        self.body.seen(self.remainder.div_duration_f32(STEP))
    }
}

impl App for Walker {
    fn input(&mut self, event: &Event, context: &Context) -> Flow {
        match event {
            Event::Key(key) => return self.key(key, context),
            Event::Mouse(mouse) if self.menu.is_none() || self.overruns => {
                let turn = self.controls.mouse(mouse, context);
                self.body.look(turn);
                self.changed |= turn != Vec2::ZERO;
            }
            Event::Resize(..) | Event::FocusLost => {
                // No release will come for a key that is let go elsewhere.
                self.controls = Controls::default();
                if let Place::Model(flight) = &mut self.place
                    && !flight.has_begun()
                {
                    self.body = Body::at(flight.takeoff(context.aspect));
                }
            }
            _ => {}
        }
        Flow::Continue
    }

    fn advance(&mut self, elapsed: Duration) -> Activity {
        self.remainder += elapsed.min(LONGEST_WAIT);
        while let Some(remainder) = self.remainder.checked_sub(STEP) {
            self.remainder = remainder;
            self.step();
        }
        let is_alive = match &mut self.place {
            Place::Rooms(game, _) => {
                if let [first, more @ ..] = &game.warnings()[self.warned..] {
                    let more =
                        if more.is_empty() { String::new() } else { format!(" (and {} more)", more.len()) };
                    (self.notice, self.warned) =
                        (Some((format!("{first}{more}"), Style::ALERT)), game.warnings().len());
                }
                game.is_fading() || game.room.is_animated()
            }
            Place::Model(flight) => {
                self.changed |= flight.find_defects();
                flight.exhibit.advance(elapsed.as_secs_f32(), false)
            }
        };
        let moves = is_alive || self.circles || self.body.is_moving();
        match std::mem::take(&mut self.changed) {
            _ if (moves && self.menu.is_none()) || !self.controls.is_idle() => Activity::Moving,
            true => Activity::Changed,
            false => Activity::Resting,
        }
    }

    fn shot(&mut self, stage: &Stage) -> Option<Shot<'_>> {
        let (stance, later) =
            (self.stance(), if self.menu.is_some() { Duration::ZERO } else { self.remainder });
        Some(match &mut self.place {
            Place::Rooms(game, settings) => {
                let (model, camera) =
                    game.pose(later.as_secs_f64(), &stance, stage.aspect, self.menu.is_some());
                Shot { model, camera, settings }
            }
            Place::Model(flight) => flight.shot(&stance, stage),
        })
    }

    fn moving_aa(&self, pixels: usize) -> usize {
        // A room's edges are nearly all in its textures, which are filtered anyway. More samples
        // only make those sharper, which matters where pixels are few.
        self.game().map_or(2, |_| (ROOM_SAMPLES / pixels).isqrt().clamp(1, 3))
    }

    fn annotate(&mut self, grid: &mut Grid, figures: &Figures) {
        let rows = grid.rows().saturating_sub(1);
        let free =
            self.notice.as_ref().map_or(rows, |(notice, style)| viewer::message(grid, rows, notice, *style));
        match &self.place {
            _ if rows == 0 => {}
            Place::Rooms(game, _) => {
                match self.menu {
                    Some(chosen) => text::menu(grid, game, chosen),
                    None if game.is_fading() => {}
                    None => text::captions(grid, free, &game.room, &self.stance()),
                }
                text::status(grid, game, figures);
            }
            Place::Model(flight) => flight.annotate(grid, rows, figures),
        }
        if self.help {
            KEYS.draw_help(grid);
        }
    }
}
