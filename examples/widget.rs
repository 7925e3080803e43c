//! The widget in a ratatui application.

fn main() {}
