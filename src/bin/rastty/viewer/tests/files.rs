//! Choosing and loading files.

use crossterm::event::{Event, KeyCode};

use super::harness::{FRAME, Harness};
use crate::document::loader::Loader;
use crate::session::{Activity, App, Flow};
use crate::viewer::source::ModelSource;

#[test]
fn the_grid_is_searched_and_enter_opens_a_model() {
    let mut harness = Harness::of(
        ["cube", "missing.obj", "deer"]
            .map(|name| ModelSource::file(name.as_ref(), &Loader::default()))
            .into(),
    );
    harness.keys("g");
    while harness.composer.grid().to_string().contains('…') {
        std::thread::sleep(FRAME);
        harness.pass(FRAME);
    }
    ["cube 1/3", "unreadable", "deer"].into_iter().for_each(|text| harness.assert_shows(text));
    harness.keys("/EE").assert_shows("deer 1/1");
    harness.press(KeyCode::Enter);
    harness.assert_shows("deer 3/3");
    harness.press(KeyCode::Esc);
    harness.assert_shows("/ search");
}

#[test]
fn one_bad_file_does_not_end_the_viewer() {
    let mut harness = Harness::of(
        ["missing.obj", "cube"].map(|name| ModelSource::file(name.as_ref(), &Loader::default())).into(),
    );
    assert_eq!(harness.pass(FRAME), Activity::Resting);
    harness.assert_shows("missing.obj: ");
    harness.press(KeyCode::Tab);
    harness.assert_shows("cube 2/2");
    assert_eq!(Harness::showing("missing.obj").pass(FRAME), Activity::Finished);
}

#[test]
fn escape_cancels_a_load_and_keeps_the_model() {
    let mut harness =
        Harness::of(["cube", "deer"].map(|name| ModelSource::file(name.as_ref(), &Loader::default())).into());
    harness.viewer.input(&Event::Key(KeyCode::Tab.into()), &harness.composer.context());
    assert!(harness.viewer.playlist.is_loading());
    assert_eq!(harness.press(KeyCode::Esc), Flow::Continue);
    harness.assert_shows("cube 1/2");
}
