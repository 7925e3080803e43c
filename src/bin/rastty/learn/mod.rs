//! `rastty learn`: the pipeline, stage by stage, on a live model. It is built on the library's public
//! `stages` and shaders.

mod examples;
mod inspect;
mod lesson;
mod magnify;
mod panels;
mod program;
mod shaders;
mod steps;
mod triangles;

pub use examples::Examples;
pub use lesson::Lesson;
pub use program::LearnApp;
pub use steps::Step;
