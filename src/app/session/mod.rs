//! The loop that the viewer and the walker share.
