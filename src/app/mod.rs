//! The interactive loop, the viewer and the walker.

pub mod session;
pub mod viewer;
pub mod walk;
