//! A model to fly through: a view with a camera that the walker steers.

use rastty::{Camera, Target};

use super::body::Stance;
use crate::session::{FrameRequest, InputContext, Shot, Task};
use crate::terminal::Waker;
use crate::view::state::ViewState;

pub struct Flight {
    pub view: ViewState,
    /// Where it began. That is fitted to the window, so it is not known before the window is.
    takeoff: Option<Camera>,

    waker: Waker,
}

impl Flight {
    /// Starts the work that makes later frames faster.
    pub fn new(view: ViewState, waker: &Waker) -> Self {
        let model = view.document.drawn().clone();
        Task::spawn(waker, move || model.simplify());
        Self { view, takeoff: None, waker: waker.clone() }
    }

    pub fn has_begun(&self) -> bool {
        self.takeoff.is_some()
    }

    /// Where it begins, on this screen unless it has begun already.
    pub fn takeoff(&mut self, context: &InputContext) -> Stance {
        let target = Target::Cells(context.format, context.cells);
        let camera = *self.takeoff.get_or_insert_with(|| self.view.shot(target).camera);
        // From here on the walker steers, also if it began at one of the scene's cameras.
        self.view.document.camera = None;
        Stance::looking(camera.eye, camera.target)
    }

    /// Lets time pass, and says whether the picture moves or has changed.
    pub fn advance(&mut self, seconds: f32) -> bool {
        self.view.analyse(Some(&self.waker)) | self.view.advance(seconds, false)
    }

    pub fn shot(&mut self, stance: &Stance, request: &FrameRequest) -> Shot<'_> {
        if let Some(takeoff) = self.takeoff {
            self.view.controls.hold_at(stance.camera(takeoff.fov_degrees).into());
        }
        self.view.shot(request.target)
    }
}
