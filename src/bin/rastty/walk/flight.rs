//! A model to fly through: the viewer's exhibit, with a camera that the walker steers.

use std::sync::Arc;

use super::body::Stance;
use crate::session::{Figures, Shot, Stage, Task, Waker};
use crate::viewer::{Defects, Exhibit, Sheet, Status};
use rastty::Camera;
use rastty::Grid;

pub struct Flight {
    pub exhibit: Exhibit,
    /// Where it began. That is fitted to the window, so it is not known before the window is.
    takeoff: Option<Camera>,
    finding_defects: Option<Task<Defects>>,
    waker: Waker,
}

impl Flight {
    /// Starts the work that makes later frames faster.
    pub fn new(exhibit: Exhibit, waker: &Waker) -> Self {
        let model = exhibit.subject.model.clone();
        Task::spawn(waker, move || model.simplify());
        Self { exhibit, takeoff: None, finding_defects: None, waker: waker.clone() }
    }

    pub fn has_begun(&self) -> bool {
        self.takeoff.is_some()
    }

    /// Where it begins, on a picture of these proportions unless it has begun already.
    pub fn takeoff(&mut self, aspect: f32) -> Stance {
        let camera = self.takeoff.get_or_insert_with(|| self.exhibit.shot(aspect, 1).camera);
        Stance::looking(camera.eye, camera.target)
    }

    /// Looks for defects once their view is chosen, and says whether they have just been found.
    pub fn find_defects(&mut self) -> bool {
        if self.exhibit.lacks_defects() && self.finding_defects.is_none() {
            let model = self.exhibit.subject.model.clone();
            self.finding_defects = Some(Task::spawn(&self.waker, move || Defects::find(&model)));
        }
        let Some(defects) = Task::finish(&mut self.finding_defects) else { return false };
        self.exhibit.defects = Some(Arc::new(defects));
        true
    }

    pub fn shot(&mut self, stance: &Stance, stage: &Stage) -> Shot<'_> {
        if let Some(takeoff) = self.takeoff {
            self.exhibit.viewpoint.place(stance.camera(takeoff.fov_degrees));
        }
        self.exhibit.shot(stage.aspect, stage.pixels[1])
    }

    /// Writes the labels of a picture of so many rows, and the status line.
    pub fn annotate(&self, grid: &mut Grid, rows: usize, figures: &Figures) {
        let Exhibit { subject, settings, .. } = &self.exhibit;
        self.exhibit.label(&mut Sheet { grid, rows });
        Status { name: &subject.name, place: (1, 1), settings, switches: &[], figures }.draw(grid);
    }
}
