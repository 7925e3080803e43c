//! `.splat` files, which have no header and 32 bytes for each splat.

use glam::{Vec3, Vec4};

use super::gather::{Splat, gather};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::input::Input;
use crate::scene::Scene;

/// A position and a scale as floats, then RGBA and a quaternion with w first as bytes.
const RECORD: usize = 32;

pub(in crate::load) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    if !input.len().is_multiple_of(RECORD) {
        context.leave_out("it ends within a splat, so it may be cut short");
    }
    gather(input.len() / RECORD, 0, context, |range, emit| {
        for record in input.piece(range.start * RECORD..range.end * RECORD)?.as_chunks::<RECORD>().0 {
            let words: &[[u8; 4]] = record.as_chunks().0;
            let vector =
                |first: usize| Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(words[first + axis])));
            let color = Vec4::from(words[6].map(f32::from)) / 255.0;
            let [w, x, y, z] = words[7].map(|byte| f32::from(byte) - 128.0);
            emit(&Splat {
                position: vector(0),
                scale: vector(3),
                rotation: Vec4::new(x, y, z, w),
                color: color.truncate(),
                opacity: color.w,
                ..Splat::default()
            });
        }
        Ok(())
    })
}
