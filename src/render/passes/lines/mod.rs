//! Thin lines over the finished picture: wires, the edges of machined parts, and marks.
//!
//! `wires` and `marks` list `segments`. Those that the depth buffer does not hide are drawn, with
//! `silhouettes`, on a `canvas`, which is then laid over the pixels or handed on as dots.

mod canvas;
mod marks;
mod pass;
mod segments;
mod silhouettes;
mod wires;

pub use pass::LinePass;
pub use wires::WireDetail;
