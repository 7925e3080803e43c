//! The ratatui widget.

use rastty::{Model, ModelView};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::widgets::Widget;

use crate::Folder;

#[test]
fn it_fills_just_its_area_with_the_picture_that_the_command_draws() {
    let mut view = ModelView::new(Model::new(rastty::builtin("plane").unwrap().scene));
    (view.orbit.yaw, view.orbit.pitch) = (70.0, 10.0);
    let (mut buffer, area) = (Buffer::empty(Rect::new(0, 0, 50, 16)), Rect::new(7, 2, 40, 12));
    (&mut view).render(area, &mut buffer);

    let picture = Folder::new().picture("plane --yaw 70 --pitch 10 --aa 2 --pixels 40x24");
    for place in buffer.area.positions() {
        let cell = &buffer[place];
        if !area.contains(place) {
            assert_eq!(*cell, Cell::EMPTY);
            continue;
        }
        let halves = [0, 1].map(|half| {
            let [red, green, blue, _] =
                picture.get_pixel((place.x - 7).into(), (2 * (place.y - 2) + half).into()).0;
            Color::Rgb(red, green, blue)
        });
        let shown = match cell.symbol() {
            "▀" => [cell.fg, cell.bg],
            "▄" => [cell.bg, cell.fg],
            _ => [cell.bg; 2],
        };
        assert_eq!(shown, halves, "{place}");
    }
}

fn drawn(view: &mut ModelView) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, 40, 12));
    view.render(buffer.area, &mut buffer);
    buffer
}

fn model(name: &str) -> Model {
    Model::new(rastty::builtin(name).unwrap().scene)
}

#[test]
fn ink_has_no_gradient_behind_it() {
    for mode in [rastty::Mode::Ascii, rastty::Mode::Braille] {
        let mut view = ModelView::new(model("cube"));
        view.format.mode = mode;
        let buffer = drawn(&mut view);
        assert!((0..12).all(|row| buffer[(0, row)].symbol() == " ") && buffer[(20, 6)].symbol() != " ");
    }
}

#[test]
fn a_new_model_is_fitted_afresh() {
    let [mut replaced, mut fresh] = ["cube", "deer"].map(|name| ModelView::new(model(name)));
    drawn(&mut replaced);
    replaced.model = model("deer");
    fresh.orbit = replaced.orbit;
    assert_eq!(drawn(&mut replaced), drawn(&mut fresh));
}
