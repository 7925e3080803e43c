//! Facts about geometry.
