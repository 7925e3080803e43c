//! The one interactive loop, and what it asks of a program.

mod app;
mod canvas;
mod meter;
mod run;
mod target;
mod task;

pub use app::{Activity, App, Flow, FrameMetrics, FrameRequest, InputContext, Shot};
#[cfg(test)]
pub use canvas::Canvas;
pub use run::{SessionOptions, run};
pub use task::{Deferred, Task};
