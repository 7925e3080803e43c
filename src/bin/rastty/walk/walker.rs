//! The first-person program: input moves a body in fixed steps, through a game or a model.

use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind};
use glam::Vec2;
use rastty::{Grid, Settings, Style};

use super::body::{Avatar, STEPS_PER_SECOND, Stance};
use super::controls::HeldControls;
use super::flight::Flight;
use super::game::Game;
use super::keys::{MENU_KEYS, MenuAction, WALK_KEYS, WalkAction};
use super::text;
use super::tour::LAP_SECONDS;
use crate::session::{Activity, App, Flow, FrameMetrics, FrameRequest, InputContext, Shot};
use crate::terminal::Waker;
use crate::ui::help::Help;
use crate::ui::keymap::Keymap;
use crate::ui::labels::Labels;
use crate::ui::status::{Priority, StatusLine};
use crate::ui::text::draw_message;
use crate::view::legend::draw_legends;
use crate::view::look;
use crate::view::state::ViewState;
use crate::view::status::describe;

const STEP: Duration = Duration::from_nanos(1_000_000_000 / STEPS_PER_SECOND as u64);
/// Time beyond this in one piece was spent suspended, and is not made up for.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// Camera units a second. A model is 2 across.
const FLYING_SPEED: f32 = 0.8;
/// The samples that a moving frame of a room is given, if that is more than one a pixel.
const ROOM_SAMPLES: usize = 48_000;

enum WalkPlace {
    Rooms(Box<Game>, Settings),
    Model(Box<Flight>),
}

/// A player in a game or in a model.
pub struct Walker {
    place: WalkPlace,
    body: Avatar,
    controls: HeldControls,
    /// Time that has not made a whole step yet.
    remainder: Duration,
    /// How often the speed has been doubled.
    gear: i32,
    circles: bool,
    /// The night that is chosen, while the menu is open.
    menu: Option<usize>,
    /// Whether keys are still repeating from the walk that opened the menu.
    overruns: bool,
    pub keymap: Keymap<WalkAction>,
    help: Option<Help>,
    notice: Option<(String, Style)>,
    /// How many of a game's warnings have had their notice.
    warned: usize,
    changed: bool,
}

impl Walker {
    /// Plays a game. If it `circles`, it walks around the art until the player takes over.
    pub fn in_rooms(game: Game, settings: Settings, circles: bool) -> Self {
        let body = Avatar::at(game.opening());
        let notice = "Walk with WASD or the arrows. Every wall leads to another room.";
        Self { body, ..Self::new(WalkPlace::Rooms(Box::new(game), settings), circles, notice) }
    }

    /// Flies through a model, from where the view's camera stands.
    pub fn in_model(mut view: ViewState, waker: &Waker) -> Self {
        let circles = std::mem::take(&mut view.spin);
        Self::new(
            WalkPlace::Model(Box::new(Flight::new(view, waker))),
            circles,
            "Fly with WASD or the arrows; e rises and c sinks.",
        )
    }

    fn new(place: WalkPlace, circles: bool, notice: &str) -> Self {
        Self {
            place,
            body: Avatar::default(),
            controls: HeldControls::default(),
            remainder: Duration::ZERO,
            gear: 0,
            circles,
            menu: None,
            overruns: false,
            keymap: Keymap::new(WALK_KEYS),
            help: None,
            notice: Some((notice.to_owned(), Style::DIM)),
            warned: 0,
            changed: true,
        }
    }

    /// The game, unless this is a flight.
    pub fn game(&self) -> Option<&Game> {
        match &self.place {
            WalkPlace::Rooms(game, _) => Some(game),
            WalkPlace::Model(_) => None,
        }
    }

    /// Where the player is after the last whole step, and the direction of view.
    #[cfg(test)]
    pub fn pose(&self) -> [glam::Vec3; 2] {
        [self.body.stance.eye, self.body.stance.ahead()]
    }

    fn key(&mut self, key: &KeyEvent, context: &InputContext) -> Flow {
        if Help::take_key(&mut self.help, key) {
            return Flow::Continue;
        }
        // Shift and Caps Lock may differ between a press and its release.
        let code = key.code.as_char().map_or(key.code, |letter| KeyCode::Char(letter.to_ascii_lowercase()));
        let key = &KeyEvent { code, ..*key };
        let action = self.keymap.action(key);
        if let (Some(WalkAction::Move(motion)), true) = (action, self.menu.is_none() || self.overruns) {
            self.controls.key(motion, key.kind, context.key_releases);
            (self.circles, self.notice) =
                (false, self.notice.take().filter(|(_, style)| *style == Style::ALERT));
            return Flow::Continue;
        }
        if key.kind == KeyEventKind::Release || matches!(code, KeyCode::Modifier(_)) {
            return Flow::Continue;
        }
        self.notice = None;
        self.changed = true;
        if let (Some(chosen), Some(action), WalkPlace::Rooms(game, _)) =
            (self.menu, Keymap::new(MENU_KEYS).action(key), &mut self.place)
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

    fn act(&mut self, action: WalkAction, context: &InputContext) -> Flow {
        let can_resume = self.game().is_some_and(|game| !game.is_over());
        match (action, &mut self.place) {
            (WalkAction::Look(action), place) => {
                let caption = match place {
                    WalkPlace::Rooms(_, settings) => look::apply(action, settings),
                    WalkPlace::Model(flight) => flight.view.restyle(action),
                };
                self.notice = caption.map(|caption| (caption, Style::PANEL));
            }
            (WalkAction::Speed(by), _) => {
                self.gear = (self.gear + by).clamp(-8, 3);
                self.notice = Some((format!("speed ×{}", 2_f32.powi(self.gear)), Style::PANEL));
            }
            (WalkAction::Circle, _) => self.circles ^= true,
            (WalkAction::Reset, WalkPlace::Rooms(game, _)) => self.body = Avatar::at(game.room.entrance()),
            (WalkAction::Reset, WalkPlace::Model(flight)) => {
                self.body = Avatar::at(flight.initial_stance(context))
            }
            (WalkAction::Menu, WalkPlace::Rooms(game, _)) if can_resume => {
                (self.menu, self.controls) = (self.menu.xor(Some(game.night)), HeldControls::default());
            }
            (WalkAction::Help, _) => Help::toggle(&mut self.help, &self.keymap),

            (WalkAction::Escape, _) if self.menu.is_some() && can_resume => self.menu = None,
            (WalkAction::Escape, _) => {
                self.notice = Some((self.keymap.how_to("quit", "quits"), Style::PANEL))
            }
            (WalkAction::Quit, _) => return Flow::Quit,
            (WalkAction::NextMode, _) => return Flow::NextMode,
            (WalkAction::Move(_) | WalkAction::Menu, _) => {}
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
        if let WalkPlace::Rooms(game, _) = &mut self.place {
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
    fn input(&mut self, event: &Event, context: &InputContext) -> Flow {
        match event {
            Event::Key(key) => return self.key(key, context),
            Event::Mouse(mouse) if self.menu.is_none() || self.overruns => {
                let turn = self.controls.mouse(mouse, context);
                self.body.look(turn);
                self.changed |= turn != Vec2::ZERO;
            }
            Event::Resize(..) | Event::FocusLost => {
                // No release will come for a key that is let go elsewhere.
                self.controls = HeldControls::default();
                if let WalkPlace::Model(flight) = &mut self.place
                    && !flight.has_begun()
                {
                    self.body = Avatar::at(flight.initial_stance(context));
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
            WalkPlace::Rooms(game, _) => {
                if let [first, more @ ..] = &game.warnings()[self.warned..] {
                    let more =
                        if more.is_empty() { String::new() } else { format!(" (and {} more)", more.len()) };
                    (self.notice, self.warned) =
                        (Some((format!("{first}{more}"), Style::ALERT)), game.warnings().len());
                }
                game.is_fading() || game.room.is_animated()
            }
            WalkPlace::Model(flight) => flight.advance(elapsed.as_secs_f32()),
        };
        let moves = is_alive || self.circles || self.body.is_moving();
        match std::mem::take(&mut self.changed) {
            _ if (moves && self.menu.is_none()) || !self.controls.is_idle() => Activity::Moving,
            true => Activity::Changed,
            false => Activity::Resting,
        }
    }

    fn shot(&mut self, request: &FrameRequest) -> Option<Shot<'_>> {
        let stance = self.stance();
        let later = if self.menu.is_some() { Duration::ZERO } else { self.remainder };
        Some(match &mut self.place {
            WalkPlace::Rooms(game, settings) => {
                let (model, camera) =
                    game.pose(later.as_secs_f64(), &stance, request.target.aspect(), self.menu.is_some());
                Shot { model, camera, settings }
            }
            WalkPlace::Model(flight) => flight.shot(&stance, request),
        })
    }

    fn moving_aa(&self, pixels: usize) -> Option<usize> {
        // A room's edges are nearly all in its textures, which are filtered anyway. More samples
        // only make those sharper, which matters where pixels are few.
        self.game().map(|_| (ROOM_SAMPLES / pixels).isqrt().clamp(1, 3))
    }

    fn annotate(&mut self, grid: &mut Grid, metrics: &FrameMetrics) {
        let rows = grid.rows().saturating_sub(1);
        let free =
            self.notice.as_ref().map_or(rows, |(notice, style)| draw_message(grid, rows, notice, *style));
        match &self.place {
            _ if rows == 0 => {}
            WalkPlace::Rooms(game, _) => {
                match self.menu {
                    Some(chosen) => text::menu(grid, game, chosen),
                    None if game.is_fading() => {}
                    None => text::captions(grid, free, &game.room, &self.stance()),
                }
                let name = text::title(&game.world.nights[game.night]).to_string();
                let mut status = StatusLine::new(&name);
                let (seen, rooms) = game.progress();
                status.add(format_args!(" {seen}/{rooms} "), Style::PANEL, Priority::High);
                status.add_session(&self.keymap, metrics, grid.format().mode);
                status.draw(grid);
            }
            WalkPlace::Model(flight) => {
                let labels = &mut Labels::new(grid, rows);
                flight.view.label(labels);
                draw_legends(&flight.view, &metrics.stats, labels);
                let mut status = StatusLine::new(&flight.view.document.name);
                describe(&flight.view, metrics, &mut status);
                status.add_session(&self.keymap, metrics, grid.format().mode);
                status.draw(grid);
            }
        }
        self.help.iter().for_each(|help| help.draw(grid));
    }
}
