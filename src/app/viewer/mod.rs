//! Orbiting and inspecting a model.
