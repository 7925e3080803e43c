//! Files to scenes.
