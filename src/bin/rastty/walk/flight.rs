//! A model to fly through: a view with a camera that the walker steers.

use rastty::{Camera, Target};

use super::body::Stance;
use crate::session::{FrameRequest, InputContext, Shot, Task};
use crate::terminal::Waker;
use crate::view::state::ViewState;

pub struct Flight {
    pub view: ViewState,
    /// Where it began. That is fitted to the window, so it is not known before the window is.
    initial_stance: Option<Camera>,

    waker: Waker,
}

impl Flight {
    /// Starts the work that makes later frames faster.
    pub fn new(view: ViewState, waker: &Waker) -> Self {
        let model = view.document.drawn().clone();
        Task::spawn(waker, move || model.simplify());
        Self { view, initial_stance: None, waker: waker.clone() }
    }

    pub fn has_begun(&self) -> bool {
        self.initial_stance.is_some()
    }

    /// Where it begins, on this screen unless it has begun already.
    pub fn initial_stance(&mut self, context: &InputContext) -> Stance {
        let target = Target::Cells(context.format, context.cells);
        let camera = *self.initial_stance.get_or_insert_with(|| self.view.shot(target).camera);
        // From here on the walker steers, also if it began at one of the scene's cameras.
        self.view.document.camera = None;
        Stance::looking(camera.eye, camera.target)
    }

    /// Lets time pass, and says whether the picture moves or has changed.
    pub fn advance(&mut self, seconds: f32) -> bool {
        self.view.analyse(Some(&self.waker)) | self.view.advance(seconds, false)
    }

    pub fn shot(&mut self, stance: &Stance, request: &FrameRequest) -> Shot<'_> {
        if let Some(initial_stance) = self.initial_stance {
            self.view.controls.hold_at(stance.camera(initial_stance.fov_degrees).into());
        }
        self.view.shot(request.target)
    }
}
