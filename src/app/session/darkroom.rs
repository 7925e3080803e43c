//! Drawing the picture at rest on other threads. With every triangle of a huge model and many
//! samples it can take a second, and keys must answer meanwhile.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Waker;
use crate::framebuffer::Framebuffer;
use crate::render::{Camera, Model, Renderer, Settings, Stats};

/// A renderer and the picture that it drew last.
pub(super) struct Plate {
    pub(super) renderer: Renderer,
    pub(super) settings: Settings,
    pub(super) framebuffer: Framebuffer,
}

impl Default for Plate {
    fn default() -> Self {
        Self { renderer: Renderer::new(), settings: Settings::default(), framebuffer: Framebuffer::new(0, 0) }
    }
}

impl Plate {
    pub(super) fn expose(&mut self, subject: Option<(&Model, Camera)>) -> Stats {
        match subject {
            Some((model, camera)) => {
                self.renderer.render(model, &camera, &self.settings, &mut self.framebuffer)
            }
            None => {
                self.framebuffer.pixels_mut().fill([0; 4]);
                Stats::default()
            }
        }
    }
}

/// A picture that is ready to be drawn, and borrows nothing.
pub(super) struct Exposure {
    pub(super) plate: Plate,
    pub(super) subject: Option<(Model, Camera)>,
}

type Outcome = std::thread::Result<(Plate, Stats)>;

/// Draws one picture at a time.
pub(super) struct Darkroom {
    /// `None` while it is being drawn on.
    pub(super) spare: Option<Plate>,
    pool: ThreadPool,
    outcomes: (Sender<Outcome>, Receiver<Outcome>),
    waker: Waker,
}

impl Darkroom {
    pub(super) fn new(waker: &Waker) -> io::Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
        let pool = pool.map_err(io::Error::other)?;
        Ok(Self { spare: Some(Plate::default()), pool, outcomes: channel(), waker: waker.clone() })
    }

    /// Starts on a picture, and wakes the loop when it is done.
    pub(super) fn develop(&self, Exposure { mut plate, subject }: Exposure) {
        let (done, waker) = (self.outcomes.0.clone(), self.waker.clone());
        self.pool.spawn(move || {
            let _ = done.send(catch_unwind(AssertUnwindSafe(|| {
                let stats = plate.expose(subject.as_ref().map(|(model, camera)| (model, *camera)));
                (plate, stats)
            })));
            waker.wake();
        });
    }

    /// The picture, if it has just been finished. A panic goes on here, where it restores the terminal.
    pub(super) fn finished(&mut self) -> Option<(&mut Plate, Stats)> {
        let (plate, stats) = self.outcomes.1.try_recv().ok()?.unwrap_or_else(|panic| resume_unwind(panic));
        Some((self.spare.insert(plate), stats))
    }
}
