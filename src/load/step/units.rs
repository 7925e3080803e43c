//! The units of a representation.

use super::exchange::{AttributeValue, Entity, Fault};

#[derive(Clone, Copy)]
pub struct Units {
    pub millimeters: f64,
    pub radians: f64,
}

impl Units {
    /// Millimetres and radians, unless its context says otherwise.
    pub fn of(representation: Entity) -> Self {
        let mut units = Self { millimeters: 1.0, radians: 1.0 };
        let assigned = || {
            let [_, _, context] = representation.attributes().ok()?;
            context.entity().ok()?.part("GLOBAL_UNIT_ASSIGNED_CONTEXT")?.items().last()
        };
        for unit in assigned().into_iter().flat_map(AttributeValue::items).flat_map(AttributeValue::entity) {
            let Some(size) = size_of(unit, 0).ok().filter(|size| size.is_normal() && *size > 0.0) else {
                continue;
            };
            if unit.part("LENGTH_UNIT").is_some() {
                units.millimeters = size * 1000.0;
            } else if unit.part("PLANE_ANGLE_UNIT").is_some() {
                units.radians = size;
            }
        }
        units
    }
}

/// In metres or radians. `depth` counts the units that are defined by this one.
fn size_of(unit: Entity, depth: usize) -> Result<f64, Fault> {
    const PREFIXES: [(&str, f64); 6] =
        [("KILO", 1e3), ("DECI", 0.1), ("CENTI", 0.01), ("MILLI", 1e-3), ("MICRO", 1e-6), ("NANO", 1e-9)];
    if let Some(si) = unit.part("SI_UNIT") {
        let prefix = PREFIXES.iter().find(|prefix| si.items().any(|item| item.word() == prefix.0));
        return Ok(prefix.map_or(1.0, |prefix| prefix.1));
    }
    let Some(conversion) = unit.part("CONVERSION_BASED_UNIT").filter(|_| depth < 8) else {
        return unit.unsupported();
    };
    let [_, measure] = conversion.first()?;
    let measure = measure.entity()?;
    let [value, base] = measure.part("MEASURE_WITH_UNIT").unwrap_or(measure.all()).first()?;
    Ok(value.number()? * size_of(base.entity()?, depth + 1)?)
}
