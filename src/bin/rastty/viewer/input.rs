//! What keys and the mouse do to the viewer.

use std::sync::atomic::Ordering;

use crossterm::event::{KeyEvent, MouseButton, MouseEvent};
use rastty::load;

use super::gallery::GalleryEvent;
use super::keys::ViewerAction;
use super::pages::PanelAction;
use super::panel::Panel;
use super::snapshot;
use super::state::Viewer;
use crate::document::comparison::{Comparison, Shown};
use crate::document::uv_layout::mapped_materials;
use crate::options::choices::{Choice, ViewChoice};
use crate::session::{Deferred, Flow, InputContext, Task};
use crate::ui::help::Help;
use crate::ui::keymap::Keymap;
use crate::view::asset;
use crate::view::controls::CameraAction;
use crate::view::look::{self, LookAction, toggle};
use crate::view::mouse::Gesture;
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
        if self.gallery.is_open {
            return self.press_in_gallery(key, context);
        }
        if let (Some(ruler), Some(action)) = (&mut self.view.ruler, Keymap::new(RULER_KEYS).action(key)) {
            match action {
                RulerAction::Move(right, up) => ruler.move_by(right, up, context),
                RulerAction::Pick => self.pick(context),
            }
        } else if let Some(action) = self.panel.as_ref().and_then(|panel| panel.page.keymap().action(key)) {
            self.work_panel(action);
        } else if let Some(action) = self.keymap.action(key) {
            return self.act(action, context);
        }
        Flow::Continue
    }

    fn press_in_gallery(&mut self, key: &KeyEvent, context: &InputContext) -> Flow {
        match (self.gallery.key(key, self.playlist.sources()), self.keymap.action(key)) {
            (
                GalleryEvent::Ignored,
                Some(
                    action @ (ViewerAction::Gallery
                    | ViewerAction::Help
                    | ViewerAction::NextMode
                    | ViewerAction::Quit),
                ),
            ) => {
                return self.act(action, context);
            }
            (event, _) => self.follow_gallery(event),
        }
        Flow::Continue
    }

    fn follow_gallery(&mut self, event: GalleryEvent) {
        self.changed |= event != GalleryEvent::Ignored;
        if let GalleryEvent::Opened(entry) = event {
            self.open_from_gallery(entry);
        }
    }

    pub(super) fn point(&mut self, event: &MouseEvent, context: &InputContext) {
        let Some(gesture) = self.mouse.read(event, context) else { return };
        self.notice = None;
        if self.gallery.is_open {
            let event = self.gallery.gesture(gesture, [event.column, event.row].map(usize::from));
            return self.follow_gallery(event);
        }
        let at = context.position(event.column, event.row);
        let click = match gesture {
            Gesture::Click(button) => Some(button),
            Gesture::DoubleClick => Some(MouseButton::Left),
            _ => None,
        };
        let cell = [event.column, event.row].map(usize::from);
        if let Some(action) =
            self.panel.as_mut().zip(click).and_then(|(panel, button)| panel.click(cell, button))
        {
            return self.work_panel(action);
        }
        if click.is_none() {
            self.view.document.camera = None;
        }
        let ViewState { controls, ruler, .. } = &mut self.view;
        match (gesture, ruler) {
            (Gesture::Turn(by), _) => controls.turn(by),
            (Gesture::Pan(by), _) => controls.pan(by),
            (Gesture::Zoom(factor), _) => controls.zoom(factor),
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
            ViewerAction::Gallery if self.gallery.is_open => self.open_from_gallery(self.playlist.index()),
            ViewerAction::Gallery => self.open_gallery(),
            ViewerAction::NextModel(_) | ViewerAction::Together if self.playlist.sources().len() < 2 => {
                self.tell("there is no other model")
            }
            ViewerAction::Together => self.playlist.join(!self.playlist.is_together(), &self.loader),
            ViewerAction::NextModel(by) => self.playlist.step(by),
            ViewerAction::CollisionShapes => self.swap_shapes(),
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
                document.camera = None;
                view.controls.apply(action);
                return view.controls.caption(action).map(str::to_owned);
            }
            ViewerAction::Look(action) => return view.restyle(action),
            ViewerAction::Asset(action) => {
                return Some(asset::apply(action, view));
            }
            ViewerAction::UvLayout => return Some(self.next_uv_layout()),
            ViewerAction::NextPage => {
                self.panel.get_or_insert_with(|| Panel::new(document)).apply(PanelAction::NextPage, document)
            }
            ViewerAction::Play(action) => document.playback.apply(action, document.model.scene()),
            ViewerAction::Panel => self.panel = self.panel.is_none().then(|| Panel::new(document)),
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
                document.answers = Deferred::default();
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
                document.visibility.hidden.fill(false);
                document.visibility.translucent.fill(false);
                document.shows_thickness = document.overrides.look.view == Some(ViewChoice::Thickness);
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
        } else if self.came_from_gallery {
            self.open_gallery();
        } else {
            self.tell(self.keymap.how_to("quit", "quits"));
        }
        Flow::Continue
    }

    fn swap_shapes(&mut self) {
        if self.view.document.stated.is_none_or(|(format, _)| format != load::Format::Urdf) {
            return self.tell("that key is for a robot");
        }
        self.loader.swaps_shapes.fetch_not(Ordering::Relaxed);
        self.awaits_shapes = true;
        self.playlist.reload();
    }

    fn work_panel(&mut self, action: PanelAction) {
        self.panel.iter_mut().for_each(|panel| panel.apply(action, &mut self.view.document));
        if matches!(action, PanelAction::Adjust(_) | PanelAction::Zero) {
            self.view.document.measure_pose();
            self.view.refit();
        }
        self.changed = true;
    }

    /// Shows the layout of the next material that has one, and after the last the model again.
    fn next_uv_layout(&mut self) -> String {
        let (model, shown) = self
            .behind_layout
            .take()
            .map_or((self.view.clone(), None), |(view, material)| (view, Some(material)));
        let next = mapped_materials(model.document.model.scene())
            .into_iter()
            .find(|&material| Some(material) > shown);
        self.panel = None;
        let Some(material) = next else {
            self.view = model;
            return if shown.is_some() { "the model" } else { "it has no texture coordinates" }.into();
        };
        self.view = ViewState::new(model.document.uv_layout(material));
        self.behind_layout = Some((model, material));
        self.keymap.how_to("uv-layout", "shows the next layout, and then the model")
    }

    fn pick(&mut self, context: &InputContext) {
        let ViewState { ruler: Some(ruler), document, settings, projector, .. } = &mut self.view else {
            return;
        };
        if ruler.pick(document.drawn(), settings, projector, context.cells[1]) {
            self.changed = true;
        } else {
            self.tell("there is no surface there");
        }
    }
}
