//! What keys and the mouse do to the viewer.

use crate::view::look;
use crossterm::event::{KeyEvent, MouseButton, MouseEvent};
use rastty::load::printable;
use rastty::{Mode, Style, View};

use super::keys::ViewerAction;
use super::mouse::Gesture;
use super::panel::{PANEL_KEYS, Panel, PanelAction};
use super::snapshot;
use super::state::{Notice, Viewer};
use crate::document::comparison::{Comparison, Shown};
use crate::document::contents::Document;
use crate::options::choices::Choice;
use crate::session::{Flow, InputContext, Task};
use crate::ui::help::Help;
use crate::ui::keymap::Keymap;
use crate::view::command_line::{options_for, quoted};
use crate::view::controls::CameraAction;
use crate::view::look::{LookAction, toggle};
use crate::view::ruler::{RULER_KEYS, Ruler, RulerAction};
use crate::view::state::ViewState;

/// Further presses of the key are ignored while this many pictures are being saved.
const MAX_SAVING: usize = 4;

impl Viewer {
    pub(super) fn press(&mut self, key: &KeyEvent, context: &InputContext) -> Flow {
        self.notice = None;
        if Help::take_key(&mut self.help, key) {
            return Flow::Continue;
        }
        if let (Some(ruler), Some(action)) = (&mut self.view.ruler, Keymap::new(RULER_KEYS).action(key)) {
            match action {
                RulerAction::Move(right, up) => ruler.move_by(right, up, context),
                RulerAction::Pick => self.pick(context),
            }
        } else if let (Some(_), Some(action)) = (&self.panel, Keymap::new(PANEL_KEYS).action(key)) {
            self.work_panel(action);
        } else if let Some(action) = self.keymap.action(key) {
            return self.act(action, context);
        }
        Flow::Continue
    }

    pub(super) fn point(&mut self, event: &MouseEvent, context: &InputContext) {
        let Some(gesture) = self.mouse.read(event, context) else { return };
        self.notice = None;
        let at = context.position(event.column, event.row);
        let on_list = matches!(gesture, Gesture::Click(_) | Gesture::DoubleClick)
            && self.panel.as_mut().is_some_and(|panel| panel.point_at(event.column.into(), event.row.into()));
        let ViewState { controls, ruler, .. } = &mut self.view;
        match (gesture, ruler) {
            (Gesture::Turn(by), _) => controls.turn(by),
            (Gesture::Pan(by), _) => controls.pan(by),
            (Gesture::Zoom(factor), _) => controls.zoom(factor),
            (Gesture::Click(MouseButton::Right), _) if on_list => self.work_panel(PanelAction::Alone),
            _ if on_list => self.work_panel(PanelAction::Hide),
            (Gesture::Click(MouseButton::Left), Some(ruler)) => {
                ruler.move_to(at);
                self.pick(context);
            }
            (Gesture::DoubleClick, None) => {
                let Some(hit) = self.view.survey().pick(at) else { return };
                self.view.controls.center_on(self.view.projector.to_world.transform_point3(hit.position));
            }
            _ => return,
        }
        self.changed = true;
    }

    fn act(&mut self, action: ViewerAction, context: &InputContext) -> Flow {
        match action {
            ViewerAction::Quit => return Flow::Quit,
            ViewerAction::NextMode => {
                self.awaits_mode = true;
                return Flow::NextMode;
            }
            ViewerAction::Escape => return self.escape(),
            ViewerAction::CopyCommand => return self.copy_command(context),
            ViewerAction::Help => Help::toggle(&mut self.help, &self.keymap),
            ViewerAction::NextModel(_) if self.playlist.sources().len() < 2 => {
                self.tell("there is no other model")
            }
            ViewerAction::NextModel(by) => self.playlist.step(by),
            ViewerAction::Save if self.saving.len() >= MAX_SAVING => self.tell("still saving"),
            ViewerAction::Save => {
                let view = self.view.clone();
                self.saving.push(Task::spawn(&self.waker, || snapshot::save(view)));
            }
            _ => match self.obstacle(action) {
                Some(reason) => self.tell(reason),
                None => {
                    self.change_picture(action, context).into_iter().for_each(|caption| self.tell(caption));
                    self.changed = true;
                }
            },
        }
        Flow::Continue
    }

    /// Why an action can do nothing now.
    fn obstacle(&self, action: ViewerAction) -> Option<String> {
        let ViewState { document, settings, .. } = &self.view;
        let scene = document.model.scene();
        Some(match action {
            ViewerAction::Play(_) if scene.clips.is_empty() => "it has no animation".into(),
            ViewerAction::FlipVersions | ViewerAction::BothVersions if document.comparison.is_none() => {
                "that key is for `rastty diff`".into()
            }
            ViewerAction::Look(LookAction::SectionMove(_) | LookAction::SectionSide)
                if settings.section.is_none() =>
            {
                self.keymap.how_to("section", "starts a section")
            }
            _ => return None,
        })
    }

    /// Returns a caption, unless the change speaks for itself.
    fn change_picture(&mut self, action: ViewerAction, context: &InputContext) -> Option<String> {
        let view = &mut self.view;
        let document = &mut view.document;
        match action {
            ViewerAction::Camera(action) => {
                view.spin &= !matches!(action, CameraAction::Face(..));
                view.controls.apply(action);
                return view.controls.caption(action).map(str::to_owned);
            }
            ViewerAction::Look(action) => {
                let caption = look::apply(action, &mut view.settings);
                match action {
                    LookAction::SectionAxis => view.open_section_to_camera(),
                    LookAction::NextView(_) => {
                        view.controls.look_from_below(view.settings.view == View::Overhang)
                    }
                    _ => {}
                }
                return caption;
            }
            ViewerAction::Play(action) => document.playback.apply(action, document.model.scene()),
            ViewerAction::Panel => self.panel = self.panel.is_none().then(|| Panel::new(document.facts())),
            ViewerAction::Spin => return Some(toggle(&mut view.spin, "spinning", "spin off")),
            ViewerAction::Axes => {
                return Some(toggle(&mut view.guides.axes, "the file's axes, and a scale bar", "axes off"));
            }
            ViewerAction::Bounds => {
                let caption = toggle(&mut view.guides.bounds, "bounding box", "bounding box off");
                view.refit();
                return Some(caption);
            }
            ViewerAction::Measure => {
                view.spin = false;
                document.playback.paused = true;
                view.ruler = view.ruler.is_none().then(|| Ruler::new(context));
            }
            ViewerAction::SwitchUp => {
                let up = document.model.up.following();
                document.model.up = up;
                self.up = Some(up)
                    .filter(|&up| up != document.overrides.camera.up.unwrap_or(document.model.scene().up));
                view.refit();
                return Some(look::explained("up axis", up));
            }
            ViewerAction::FlipVersions => document.comparison.iter_mut().for_each(Comparison::flip),
            ViewerAction::BothVersions => {
                document.comparison.iter_mut().for_each(|versions| versions.shown = Shown::Both)
            }
            ViewerAction::ResetAll => {
                document.model.hidden.fill(false);
                *view = ViewState::new(document.clone());
                return Some("everything reset".into());
            }
            _ => {}
        }
        None
    }

    /// Closes the topmost thing that is open. It quits only to cancel the one load that there is.
    fn escape(&mut self) -> Flow {
        if self.playlist.is_loading() {
            return if self.playlist.cancel() { Flow::Continue } else { Flow::Quit };
        }
        if self.view.ruler.take().is_some() || self.panel.take().is_some() {
            self.changed = true;
        } else {
            self.tell(self.keymap.how_to("quit", "quits"));
        }
        Flow::Continue
    }

    fn copy_command(&mut self, context: &InputContext) -> Flow {
        let mode = Some(context.format.mode)
            .filter(|&mode| mode != Mode::Half)
            .map(|mode| format!("--mode={}", mode.name()));
        let arguments = self.playlist.current().arguments.iter().chain(&self.fixed_options).cloned();
        let arguments = arguments.chain(options_for(&self.view)).chain(mode);
        let line =
            printable(arguments.fold("rastty".to_owned(), |line, argument| line + " " + &quoted(&argument)));
        self.notice = Some(Notice::new(format!("copied: {line}"), Style::ACCENT));
        self.copied = Some(line.clone());
        Flow::Copy(line)
    }

    fn work_panel(&mut self, action: PanelAction) {
        let Document { model, comparison, .. } = &mut self.view.document;
        self.panel.iter_mut().for_each(|panel| panel.apply(action, &mut model.hidden));
        if let Some(versions) = comparison {
            versions.shown = match model.hidden[..] {
                [false, true] => Shown::Old,
                [true, false] => Shown::New,
                _ => Shown::Both,
            };
        }
        self.changed |= !matches!(action, PanelAction::Move(_));
    }

    fn pick(&mut self, context: &InputContext) {
        let survey = self.view.survey();
        let ViewState { ruler: Some(ruler), projector, .. } = &mut self.view else { return };
        if ruler.pick(projector, &survey, context.cells[1]) {
            self.changed = true;
        } else {
            self.tell("there is no surface there");
        }
    }
}
