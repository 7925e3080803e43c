use std::time::Duration;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use glam::Vec3;
use rastty::{Format, Quality};

use super::*;
use crate::session::{Activity, App, FrameComposer};
use crate::walk::walker::Walker;

struct Player {
    walker: Walker,
    composer: FrameComposer,
}

impl Player {
    fn new(world: World, seed: u64, key_releases: bool) -> Self {
        let game = Game::new(world, Start { seed, ..Start::default() }).unwrap();
        let mut composer = FrameComposer::new(Format::default(), 80, 24);
        composer.key_releases = key_releases;
        Self { walker: Walker::in_rooms(game, Settings::default(), false), composer }
    }

    fn send(&mut self, event: Event) {
        self.walker.input(&event, &self.composer.context());
    }

    fn key(&mut self, code: KeyCode, kind: KeyEventKind) {
        self.send(Event::Key(KeyEvent::new_with_kind(code, KeyModifiers::NONE, kind)));
    }

    fn press(&mut self, letter: char) {
        self.key(KeyCode::Char(letter), KeyEventKind::Press);
    }

    fn wait(&mut self, milliseconds: u64) -> Activity {
        self.walker.advance(Duration::from_millis(milliseconds))
    }

    fn eye(&self) -> Vec3 {
        self.walker.pose()[0]
    }

    fn screen(&mut self) -> String {
        self.composer.frame(&mut self.walker, Quality::Moving);
        self.composer.grid().to_string()
    }

    /// Walks into walls until the night is over, and returns the rooms in their order.
    fn walk_the_night(&mut self) -> Vec<(u32, u32)> {
        let mut rooms = Vec::new();
        for _ in 0..2000 {
            let game = self.walker.game().unwrap();
            if game.is_over() {
                return rooms;
            } else if rooms.last() != Some(&game.night_and_room()) {
                rooms.push(game.night_and_room());
            }
            self.press('s');
            self.wait(30);
        }
        panic!("the night does not end: {rooms:?}");
    }
}

#[test]
fn a_walk_visits_every_room_once_in_the_order_of_its_seed() {
    let folder = (1..=7)
        .fold(RoomFolder::new(), |folder, room| folder.fill(&format!("NIGHT_3/ROOM_{room}/ART.png"), RED));
    let route = |seed| Player::new(World::open(folder.path()).unwrap(), seed, false).walk_the_night();
    let mut rooms = route(1);
    assert!(rooms == route(1) && rooms != route(2));
    rooms.sort();
    assert_eq!(rooms, (1..=7).map(|room| (3, room)).collect::<Vec<_>>());
}

#[test]
fn the_menu_follows_a_night_and_offers_the_next() {
    let mut player = Player::new(World::built_in(), 5, false);
    assert_eq!(player.walk_the_night().len(), 4);
    // The key that led out of the last room is still repeating.
    player.press('w');
    assert!(player.screen().contains("The night is over") && player.screen().contains("> Night 2"));
    player.wait(1000);
    assert_eq!(player.wait(100), Activity::Resting);
    player.key(KeyCode::Enter, KeyEventKind::Press);
    assert!(player.walk_the_night().iter().map(|&(night, _)| night).eq([2; 4]));
}

#[test]
fn the_same_keys_give_the_same_walk_at_any_frame_rate() {
    let script =
        [(0, 'w'), (480, 'w'), (510, 'w'), (540, 'j'), (900, 'a'), (1500, 'd'), (1530, 'd'), (2200, 'i')];
    let play = |frame: u64| {
        let mut player = Player::new(World::built_in(), 9, false);
        let mut moments: Vec<_> = (0..2500).step_by(frame as usize).map(|at| (at, None)).collect();
        moments.extend(script.map(|(at, key)| (at, Some(key))).into_iter().chain([(2500, None)]));
        moments.sort();
        let mut path = Vec::new();
        moments.into_iter().fold(0, |before, (now, key)| {
            player.wait(now - before);
            key.into_iter().for_each(|key| player.press(key));
            path.extend(key.map(|_| player.walker.pose()));
            now
        });
        player.screen();
        (path, player.composer.grid().clone())
    };
    let (path, picture) = play(16);
    assert!(path[0][0].distance(path[7][0]) > 0.2);
    assert!([7, 100, 950].into_iter().all(|frame| play(frame) == (path.clone(), picture.clone())));
}

#[test]
fn a_held_key_never_halts_where_the_terminal_only_repeats_it() {
    for (delay, interval) in [(250, 30), (500, 90), (660, 40)] {
        let mut player = Player::new(World::built_in(), 0, false);
        let mut strides = Vec::new();
        for now in (0..1500).step_by(10) {
            if now == 0 || (now >= delay && (now - delay) % interval == 0) {
                player.press('w');
            }
            let before = player.eye();
            player.wait(10);
            strides.push(before.z - player.eye().z);
        }
        let speeds: Vec<f32> = strides.chunks(5).map(|strides| strides.iter().sum::<f32>() * 20.0).collect();
        assert!(speeds[1..].iter().all(|&speed| speed > 0.07), "{speeds:?}");
        assert!(speeds[22..].iter().all(|&speed| (speed - 0.6).abs() < 0.01), "{speeds:?}");
        let let_go = player.eye();
        player.wait(2000);
        assert!(let_go.distance(player.eye()) < 0.15);
    }
}

#[test]
fn where_releases_are_reported_a_key_acts_until_it_is_let_go_or_focus_is_lost() {
    let still = RoomFolder::new().fill("ART.png", RED);
    let release =
        Event::Key(KeyEvent::new_with_kind(KeyCode::Char('W'), KeyModifiers::SHIFT, KeyEventKind::Release));
    for end in [release, Event::FocusLost] {
        let mut player = Player::new(World::open(still.path()).unwrap(), 0, true);
        let start = player.eye();
        player.press('w');
        assert_eq!(player.wait(2000), Activity::Moving);
        player.send(end);
        player.wait(1000);
        assert!((player.eye() - start).abs_diff_eq(Vec3::NEG_Z * 1.2, 0.02), "{}", player.eye());
        assert_eq!(player.wait(100), Activity::Resting);
    }
}

#[test]
fn dragging_turns_the_view_the_same_way() {
    let mut player = Player::new(World::built_in(), 0, false);
    for (kind, column, row) in
        [(MouseEventKind::Down(MouseButton::Left), 40, 12), (MouseEventKind::Drag(MouseButton::Left), 50, 9)]
    {
        player.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
    }
    let [_, ahead] = player.walker.pose();
    assert!(ahead.x > 0.2 && ahead.y > 0.1 && ahead.z < 0.0, "{ahead}");
}

#[test]
fn no_stream_of_input_leaves_the_room_or_upsets_a_tiny_screen() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut player = Player::new(World::built_in(), 0, false);
    for _ in 0..1500 {
        match random.usize(..12) {
            0 => {
                player.composer =
                    FrameComposer::new(Format::default(), random.usize(1..60), random.usize(1..16))
            }
            1 => player
                .key([KeyCode::Enter, KeyCode::Esc, KeyCode::Tab][random.usize(..3)], KeyEventKind::Press),
            2 => drop(player.screen()),
            _ => {
                player.press(random.choice("wwsssadjlikec+-r 123456vt?".as_bytes()).copied().unwrap().into())
            }
        }
        player.wait(random.u64(..200));
        assert!(player.eye().abs().max_element() < 1.0);
    }
}
