//! What keys and the mouse do to the viewer.

use crossterm::event::{KeyEvent, MouseButton, MouseEvent};

use super::comparison::{Comparison, Shown};
use super::exhibit::Exhibit;
use super::keys::{Action, CameraAction, KEYS, LookAction, PANEL_KEYS, PanelAction, RULER_KEYS, RulerAction};
use super::mouse::Gesture;
use super::panel::Panel;
use super::ruler::Ruler;
use super::state::Viewer;
use super::subject::Subject;
use super::{look, snapshot};
use crate::session::Task;
use crate::session::{Context, Flow};
use rastty::Style;
use rastty::scene::Up;

/// Further presses of the key are ignored while this many pictures are being saved.
const MAX_SAVING: usize = 4;

impl Viewer {
    pub(super) fn press(&mut self, key: &KeyEvent, context: &Context) -> Flow {
        self.notice = None;
        if let (Some(ruler), Some(action)) = (&mut self.exhibit.ruler, RULER_KEYS.action(key)) {
            match action {
                RulerAction::Move(right, up) => ruler.move_by(right, up, context),
                RulerAction::Pick => self.pick(context),
            }
        } else if let (Some(_), Some(action)) = (&self.panel, PANEL_KEYS.action(key)) {
            self.work_panel(action);
        } else if let Some(action) = KEYS.action(key) {
            return self.act(action, context);
        }
        Flow::Continue
    }

    pub(super) fn point(&mut self, event: &MouseEvent, context: &Context) {
        let Some(gesture) = self.mouse.read(event, context) else { return };
        let at = context.position(event.column, event.row);
        let on_list = matches!(gesture, Gesture::Click(_) | Gesture::DoubleClick)
            && self.panel.as_mut().is_some_and(|panel| panel.point_at(event.column.into(), event.row.into()));
        let Exhibit { viewpoint, ruler, .. } = &mut self.exhibit;
        match (gesture, ruler) {
            (Gesture::Turn(by), _) => viewpoint.turn(by),
            (Gesture::Pan(by), _) => viewpoint.pan(by),
            (Gesture::Zoom(factor), _) => viewpoint.zoom(factor),
            (Gesture::Click(MouseButton::Right), _) if on_list => self.work_panel(PanelAction::Alone),
            _ if on_list => self.work_panel(PanelAction::Hide),
            (Gesture::Click(MouseButton::Left), Some(ruler)) => {
                ruler.move_to(at);
                self.pick(context);
            }
            (Gesture::DoubleClick, None) => {
                let Some(hit) = self.exhibit.survey().pick(at) else { return };
                self.exhibit.viewpoint.center_on(self.exhibit.lens.to_world.transform_point3(hit.position));
            }
            _ => return,
        }
        self.changed = true;
    }

    fn act(&mut self, action: Action, context: &Context) -> Flow {
        let exhibit = &mut self.exhibit;
        match action {
            Action::Quit => return Flow::Quit,
            Action::NextMode => return Flow::NextMode,
            Action::Escape => return self.escape(),
            Action::Help => self.help ^= true,
            Action::NextModel(_) if self.playlist.place().1 < 2 => self.tell("there is no other model"),
            Action::NextModel(by) => self.playlist.step(by, &self.setup),
            Action::Save if self.saving.len() >= MAX_SAVING => self.tell("still saving"),
            Action::Save => {
                let exhibit = exhibit.clone();
                self.saving.push(Task::spawn(&self.waker, || snapshot::save(exhibit)));
            }
            Action::Play(_) if exhibit.subject.model.scene().clips.is_empty() => {
                self.tell("it has no animation")
            }
            Action::FlipVersions | Action::BothVersions if exhibit.subject.comparison.is_none() => {
                self.tell("that key is for `rastty diff`")
            }
            Action::Look(LookAction::SectionMove(_) | LookAction::SectionSide)
                if exhibit.settings.section.is_none() =>
            {
                self.tell("x starts a section");
            }
            _ => {
                self.change_picture(action, context);
                self.changed = true;
            }
        }
        Flow::Continue
    }

    fn change_picture(&mut self, action: Action, context: &Context) {
        let exhibit = &mut self.exhibit;
        let subject = &mut exhibit.subject;
        match action {
            Action::Camera(action) => {
                exhibit.spin &= !matches!(action, CameraAction::Face(..));
                exhibit.viewpoint.apply(action);
            }
            Action::Look(action) => {
                look::apply(action, &mut exhibit.settings);
                if action == LookAction::SectionAxis {
                    exhibit.open_section_to_camera();
                }
            }
            Action::Play(action) => subject.playback.apply(action, subject.model.scene()),
            Action::Panel => self.panel = self.panel.is_none().then(|| Panel::new(subject.facts())),
            Action::Spin => exhibit.spin ^= true,
            Action::Axes => exhibit.guides.axes ^= true,
            Action::Bounds => {
                exhibit.guides.bounds ^= true;
                exhibit.refit();
            }
            Action::Measure => {
                (exhibit.spin, subject.playback.paused) = (false, true);
                exhibit.ruler = exhibit.ruler.is_none().then(|| Ruler::new(context));
            }
            Action::SwitchUp => {
                subject.model.up = if subject.model.up == Up::Y { Up::Z } else { Up::Y };
                // The next files of a folder most likely stand the same way.
                self.setup.up = Some(subject.model.up).filter(|&up| up != subject.model.scene().up);
                exhibit.refit();
            }
            Action::FlipVersions => subject.comparison.iter_mut().for_each(Comparison::flip),
            Action::BothVersions => {
                subject.comparison.iter_mut().for_each(|versions| versions.shown = Shown::Both)
            }
            Action::ResetAll => {
                subject.model.hidden.fill(false);
                *exhibit = Exhibit::new(subject.clone(), &self.setup);
            }
            _ => {}
        }
    }

    /// Closes the topmost thing that is open.
    fn escape(&mut self) -> Flow {
        if std::mem::take(&mut self.help) {
        } else if self.playlist.is_loading() {
            if !self.playlist.cancel() {
                return Flow::Quit;
            }
        } else if self.exhibit.ruler.take().is_some() || self.panel.take().is_some() {
            self.changed = true;
        } else {
            return Flow::Quit;
        }
        Flow::Continue
    }

    fn work_panel(&mut self, action: PanelAction) {
        let Subject { model, comparison, .. } = &mut self.exhibit.subject;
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

    fn pick(&mut self, context: &Context) {
        let survey = self.exhibit.survey();
        let Exhibit { ruler: Some(ruler), lens, .. } = &mut self.exhibit else { return };
        if ruler.pick(lens, &survey, context.cells[1]) {
            (self.notice, self.changed) = (None, true);
        } else {
            self.tell("there is no surface there");
        }
    }

    fn tell(&mut self, notice: &str) {
        self.notice = Some((notice.to_owned(), Style::PANEL));
    }
}
