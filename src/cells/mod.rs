//! Pixels to character cells.
