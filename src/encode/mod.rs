//! Cells to the fewest bytes.
