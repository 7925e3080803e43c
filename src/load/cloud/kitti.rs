//! Lidar scans as bare floats: four for each point in KITTI, and five in nuScenes.

use super::columns::{self, Column};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::input::Input;
use crate::load::numbers::NumberType;
use crate::scene::Scene;

const NAMES: [&str; 5] = ["x", "y", "z", "intensity", "ring"];

pub(in crate::load) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    let columns = |width: usize| -> Vec<_> {
        (0..width)
            .map(|place| Column::new(NAMES[place], &bytes, 4 * place, 4 * width, NumberType::F32))
            .collect()
    };
    // With no header to go by, the numbers must be what a lidar could have measured.
    let fits = |&width: &usize| {
        let (columns, count) = (columns(width), bytes.len() / (4 * width));
        let is_plausible = |row: usize| {
            columns.iter().enumerate().all(|(place, column)| match column.get(row) {
                value if value != 0.0 && value.abs() < 1e-20 => false,
                value if place < 3 => value.abs() < 1e7 || value.is_nan(),
                value => (0.0..=65535.0).contains(&value) && (place == 3 || value.fract() == 0.0),
            })
        };
        bytes.len().is_multiple_of(4 * width) && (0..count).step_by((count / 1024) | 1).all(is_plausible)
    };
    let unfit = Cause::Foreign("it is no KITTI scan; if it is a glTF buffer, open the .gltf beside it");
    let width = [5, 4].into_iter().find(fits).ok_or(unfit)?;
    columns::scene_of(bytes.len() / (4 * width), columns(width), context)
}
