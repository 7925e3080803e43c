//! Choosing and loading files.

use crossterm::event::{Event, KeyCode};

use super::desk::{Desk, FRAME};
use crate::document::loader::Loader;
use crate::session::{Activity, App, Flow};
use crate::viewer::source::ModelSource;

#[test]
fn the_grid_is_searched_and_enter_opens_a_model() {
    let mut desk = Desk::of(
        ["cube", "missing.obj", "deer"]
            .map(|name| ModelSource::file(name.as_ref(), &Loader::default()))
            .into(),
    );
    desk.keys("g");
    while desk.composer.grid().to_string().contains('…') {
        std::thread::sleep(FRAME);
        desk.pass(FRAME);
    }
    ["cube 1/3", "unreadable", "deer"].into_iter().for_each(|text| desk.assert_shows(text));
    desk.keys("/EE").assert_shows("deer 1/1");
    desk.press(KeyCode::Enter);
    desk.assert_shows("deer 3/3");
    desk.press(KeyCode::Esc);
    desk.assert_shows("/ search");
}

#[test]
fn one_bad_file_does_not_end_the_viewer() {
    let mut desk = Desk::of(
        ["missing.obj", "cube"].map(|name| ModelSource::file(name.as_ref(), &Loader::default())).into(),
    );
    assert_eq!(desk.pass(FRAME), Activity::Resting);
    desk.assert_shows("missing.obj: ");
    desk.press(KeyCode::Tab);
    desk.assert_shows("cube 2/2");
    assert_eq!(Desk::showing("missing.obj").pass(FRAME), Activity::Finished);
}

#[test]
fn escape_cancels_a_load_and_keeps_the_model() {
    let mut desk =
        Desk::of(["cube", "deer"].map(|name| ModelSource::file(name.as_ref(), &Loader::default())).into());
    desk.viewer.input(&Event::Key(KeyCode::Tab.into()), &desk.composer.context());
    assert!(desk.viewer.playlist.is_loading());
    assert_eq!(desk.press(KeyCode::Esc), Flow::Continue);
    desk.assert_shows("cube 1/2");
}
