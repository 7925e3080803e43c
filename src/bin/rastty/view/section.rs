//! Where a section stands, in the file's coordinates.

use rastty::{Model, Section};

pub fn section_coordinate(model: &Model, section: Section) -> f64 {
    let [min, size] = [model.bounds().min, model.bounds().size()].map(|it| f64::from(it[section.axis]));
    model.scene().origin[section.axis] + min + f64::from(section.fraction) * size
}

/// The section, moved to a coordinate.
pub fn placed_section(model: &Model, section: Section, coordinate: f64) -> Section {
    let [low, high] = [0.0, 1.0].map(|fraction| section_coordinate(model, Section { fraction, ..section }));
    let fraction = (coordinate - low) / (high - low).max(f64::MIN_POSITIVE);
    Section { fraction: fraction.clamp(-1.0, 2.0) as f32, ..section }
}
