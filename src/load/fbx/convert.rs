//! ufbx's numbers as glam's.

use glam::{DMat4, DVec3, Mat4, Quat, Vec3};

pub(super) fn vector(it: ufbx::Vec3) -> Vec3 {
    DVec3::new(it.x, it.y, it.z).as_vec3()
}

pub(super) fn rotation(it: ufbx::Quat) -> Quat {
    Quat::from_array([it.x, it.y, it.z, it.w].map(|part| part as f32))
}

pub(super) fn matrix(it: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [it.m00, it.m10, it.m20, 0.0],
        [it.m01, it.m11, it.m21, 0.0],
        [it.m02, it.m12, it.m22, 0.0],
        [it.m03, it.m13, it.m23, 1.0],
    ];
    DMat4::from_cols_array_2d(&columns).as_mat4()
}
