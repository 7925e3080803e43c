//! Points, directions and coordinate frames.

use glam::{DAffine3, DVec3};

use crate::load::step::exchange::{AttributeValue, Entity, Fault};

pub fn point(reference: AttributeValue) -> Result<DVec3, Fault> {
    let entity = reference.entity()?;
    match entity.kind() {
        "CARTESIAN_POINT" | "DIRECTION" => entity.attributes::<2>()?[1].vector(),
        _ => entity
            .part("CARTESIAN_POINT")
            .map_or_else(|| entity.unsupported(), |part| part.first::<1>()?[0].vector()),
    }
}

/// Of length 1. `None` if it is left out, or has no length.
pub fn direction(reference: AttributeValue) -> Result<Option<DVec3>, Fault> {
    Ok(if reference.reference().is_some() { point(reference)?.try_normalize() } else { None })
}

pub fn vector(reference: AttributeValue) -> Result<DVec3, Fault> {
    let [_, along, length] = reference.entity()?.attributes()?;
    Ok(direction(along)?.ok_or("a direction has no length")? * length.number()?)
}

/// A right-handed frame about `z`, with its x as near to the given one as can be.
pub fn frame(origin: DVec3, z: DVec3, x: Option<DVec3>) -> DAffine3 {
    let across = x.into_iter().chain([DVec3::X, DVec3::Y]).map(|x| x.reject_from_normalized(z));
    let x = across.filter(|x| x.length_squared() > 1e-16).find_map(DVec3::try_normalize).unwrap_or(DVec3::X);
    DAffine3::from_cols(x, z.cross(x), z, origin)
}

pub fn placement(reference: AttributeValue) -> Result<DAffine3, Fault> {
    let entity = reference.entity()?;
    let [_, origin, axis] = entity.attributes()?;
    let (z, x) = match entity.kind() {
        "AXIS2_PLACEMENT_3D" => (direction(axis)?, direction(entity.attributes::<4>()?[3])?),
        "AXIS2_PLACEMENT_2D" => (None, direction(axis)?),
        "AXIS1_PLACEMENT" => (direction(axis)?, None),
        _ => return entity.unsupported(),
    };
    Ok(frame(point(origin)?, z.unwrap_or(DVec3::Z), x))
}

/// An operator that may also scale and mirror.
pub fn transformation(entity: Entity) -> Result<DAffine3, Fault> {
    // Writers differ in how many names come first.
    let attributes: Vec<_> = entity.all().items().collect();
    let ("CARTESIAN_TRANSFORMATION_OPERATOR_3D", &[.., x, y, origin, scale, z]) =
        (entity.kind(), &attributes[..])
    else {
        return entity.unsupported();
    };
    let frame = frame(point(origin)?, direction(z)?.unwrap_or(DVec3::Z), direction(x)?);
    let mirror = direction(y)?.map_or(1.0, |y| y.dot(frame.matrix3.y_axis).signum());
    Ok(frame * DAffine3::from_scale(DVec3::new(1.0, mirror, 1.0) * scale.number().unwrap_or(1.0)))
}
