//! The numbers in a URDF file's attributes.

use glam::{EulerRot, Mat4, Quat, Vec3};

use crate::load::error::{Cause, excerpt};
use crate::load::xml::{self, XmlElement};

/// An attribute of exactly `N` finite numbers, if the element is there and has it.
pub(super) fn numbers<const N: usize>(
    element: Option<&XmlElement>,
    name: &str,
) -> Result<Option<[f32; N]>, Cause> {
    let Some((element, text)) =
        element.and_then(|it| Some((it, it.attribute(name).filter(|it| !it.is_empty())?)))
    else {
        return Ok(None);
    };
    let numbers: Option<Vec<_>> =
        xml::numbers(text).map(|it| Some(it.ok()? as f32).filter(|it| it.is_finite())).collect();
    let problem = || {
        Cause::Malformed(format!(
            "the `{name}` of a {} is {}, and not {N} numbers",
            element.name,
            excerpt(text.as_bytes())
        ))
    };
    numbers.and_then(|numbers| numbers.try_into().ok()).map(Some).ok_or_else(problem)
}

pub(super) fn number(element: Option<&XmlElement>, name: &str) -> Result<Option<f32>, Cause> {
    Ok(numbers(element, name)?.map(|[number]| number))
}

/// From the space of a joint or a shape to that of its link.
pub(super) fn origin(element: &XmlElement) -> Result<Mat4, Cause> {
    let origin = element.find("origin");
    let [roll, pitch, yaw] = numbers(origin, "rpy")?.unwrap_or_default();
    let place = Vec3::from(numbers(origin, "xyz")?.unwrap_or([0.0; 3]));
    Ok(Mat4::from_rotation_translation(Quat::from_euler(EulerRot::ZYX, yaw, pitch, roll), place))
}
