//! The widget in a ratatui application: `cargo run --example widget --features ratatui`.

use std::time::{Duration, Instant};

use rastty::{Model, ModelView};
use ratatui::crossterm::event::{self, KeyCode};
use ratatui::layout::{Constraint, Layout};
use ratatui::widgets::{Block, List, ListState};

const DEGREES_PER_SECOND: f32 = 40.0;

fn main() -> std::io::Result<()> {
    let models = rastty::BUILTIN_NAMES.into_iter().filter_map(rastty::builtin);
    let mut views: Vec<_> = models.map(|loaded| ModelView::new(Model::new(loaded.scene))).collect();
    let mut list = ListState::default().with_selected(Some(0));
    let start = Instant::now();

    ratatui::run(|terminal| {
        loop {
            terminal.draw(|frame| {
                let [left, right] =
                    Layout::horizontal([Constraint::Length(16), Constraint::Fill(1)]).areas(frame.area());
                let names = List::new(rastty::BUILTIN_NAMES).highlight_symbol("> ");
                frame.render_stateful_widget(names.block(Block::bordered().title("↑↓, q")), left, &mut list);

                let view = &mut views[list.selected().unwrap_or(0)];
                view.orbit.yaw = start.elapsed().as_secs_f32() * DEGREES_PER_SECOND;
                frame.render_widget(view, right);
            })?;
            if event::poll(Duration::from_millis(16))? {
                match event::read()?.as_key_press_event().map(|key| key.code) {
                    Some(KeyCode::Up) => list.select_previous(),
                    Some(KeyCode::Down) => list.select_next(),
                    Some(KeyCode::Char('q') | KeyCode::Esc) => return Ok(()),
                    _ => {}
                }
            }
        }
    })
}
