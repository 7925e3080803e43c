//! The key map, its help, and input in any order.

use std::collections::HashSet;

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rastty::{Format, Mode, View};

use super::harness::{FRAME, Harness};
use super::models::{brick, slider, two_cubes};
use crate::document::loader::Loader;
use crate::session::{Activity, App, Flow, FrameComposer};
use crate::ui::key::Key;
use crate::ui::keymap::Keymap;
use crate::view::state::ViewState;
use crate::viewer::keys::VIEWER_KEYS;
use crate::viewer::source::ModelSource;

#[test]
fn escape_closes_what_is_open_and_never_quits() {
    let mut harness = Harness::showing("cube");
    harness.keys("ie?");
    (0..5).for_each(|_| assert_eq!(harness.press(KeyCode::Esc), Flow::Continue));
    assert!(
        harness.viewer.help.is_none()
            && harness.viewer.panel.is_none()
            && harness.viewer.view.ruler.is_none()
    );
    harness.assert_shows("q quits");
}

#[test]
fn no_key_or_name_is_bound_twice() {
    let keys = bound_keys();
    assert!(keys.iter().enumerate().all(|(index, key)| !keys[..index].contains(key)), "{keys:?}");
    let names: Vec<_> =
        Keymap::new(VIEWER_KEYS).help_lines().into_iter().flat_map(|line| line.names).collect();
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
}

#[test]
fn the_help_shows_every_key_in_pages_and_finds_them() {
    let mut harness = Harness::showing("cube");
    harness.keys("?");
    ["orbit", "wireframe", "quit"].into_iter().for_each(|text| harness.assert_shows(text));
    let pages: String =
        (0..VIEWER_KEYS.len()).map(|_| harness.keys(" ").composer.grid().to_string()).collect();
    for line in Keymap::new(VIEWER_KEYS).help_lines() {
        assert!(pages.contains(&format!("{:17}{} ", line.keys, line.help)), "{}", line.help);
    }
    harness.keys("/shadow").assert_shows("S                shadows");
    assert!(!harness.composer.grid().to_string().contains("orbit"));
}

fn bound_keys() -> Vec<Key> {
    let keymap = Keymap::new(VIEWER_KEYS);
    keymap.help_lines().iter().flat_map(|line| &line.names).flat_map(|name| keymap.keys_of(name)).collect()
}

/// Any bound key but the one that writes files, any mouse event, or a new screen.
fn any_event() -> impl Strategy<Value = Event> {
    let others = ["enter", "pagedown", "/", "é"].map(|key| key.parse().unwrap());
    let keys =
        bound_keys().into_iter().chain(others).map(Key::event).filter(|key| key.code != KeyCode::Char('p'));
    let buttons = [MouseButton::Left, MouseButton::Right].into_iter();
    let kinds =
        buttons.flat_map(|it| [MouseEventKind::Down(it), MouseEventKind::Drag(it), MouseEventKind::Up(it)]);
    let kinds: Vec<_> = kinds.chain([MouseEventKind::ScrollUp, MouseEventKind::ScrollDown]).collect();
    let coordinate = || prop_oneof![3 => Just(10), 3 => 0..90_u16, 1 => any::<u16>()];
    let mouse =
        |(kind, column, row)| Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE });
    let side = |most: u16| prop_oneof![1..4_u16, 1..most];
    prop_oneof![
        8 => prop::sample::select(keys.collect::<Vec<_>>()).prop_map(Event::Key),
        4 => (prop::sample::select(kinds), coordinate(), coordinate()).prop_map(mouse),
        1 => (side(100), side(30)).prop_map(|(columns, rows)| Event::Resize(columns, rows)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_input_leaves_the_viewer_sound(
        first in 0..5_usize,
        events in prop::collection::vec((any_event(), prop_oneof![9 => Just(1), 1 => Just(20)]), 80),
    ) {
        let paths = ["deer", "missing.obj"].map(|name| ModelSource::file(name.as_ref(), &Loader::default()));
        let mut sources: Vec<_> = [slider(), two_cubes(), brick()].into_iter().chain(paths).collect();
        sources.rotate_left(first);
        let mut harness = Harness::of(sources);
        for (number, (event, times)) in events.into_iter().enumerate() {
            if let Event::Resize(columns, rows) = event {
                let format = Format { mode: Mode::ALL[number % 6], ..Format::default() };
                harness.composer = FrameComposer::new(format, columns.into(), rows.into());
            }
            (0..times).for_each(|_| _ = harness.viewer.input(&event, &harness.composer.context()));
            prop_assert_ne!(harness.pass(FRAME), Activity::Finished);
            let camera = harness.camera();
            prop_assert!(camera.eye.is_finite() && camera.half_height() > 0.0, "{camera:?}");
        }
        // From wherever that has led, a reset gives the picture that the model opens with.
        harness.composer = FrameComposer::new(Format::default(), 80, 24);
        harness.viewer.help = None;
        harness.viewer.gallery.is_open = false;
        harness.keys("R");
        let ViewState { document, settings, .. } = &harness.viewer.view;
        prop_assert_eq!(settings.view, View::Shaded);
        prop_assert!(document.is_empty() || harness.composer.metrics.stats.triangles_drawn > 0);
    }
}
