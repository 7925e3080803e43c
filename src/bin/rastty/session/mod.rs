//! The one interactive loop, and what it asks of a program.

mod app;
mod composer;
mod meter;
mod run;
mod target;
mod task;
#[cfg(all(test, unix))]
mod tests;

pub use app::{Activity, App, Flow, FrameMetrics, FrameRequest, InputContext, Shot};
#[cfg(test)]
pub use composer::FrameComposer;
pub use run::{SessionOptions, run};
pub use task::{Deferred, Task};
