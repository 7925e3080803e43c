//! STEP (ISO 10303: AP203, AP214 and AP242), in millimetres.
//!
//! | Module | Job |
//! |---|---|
//! | [`exchange`] | The text, as entities that refer to each other |
//! | [`assembly`], [`units`], [`styles`] | Which bodies there are, where, and in what colours |
//! | [`brep`], [`geometry`] | A body's faces and edges, and the surfaces and curves under them |
//! | [`tessellation`], [`tessellated`] | A [`patch`] of triangles for each face |
//! | [`scene`] | The patches as meshes, and the assembly as instances |

mod assembly;
mod brep;
mod exchange;
mod geometry;
mod patch;
mod scene;
mod styles;
mod tessellated;
mod tessellation;
mod units;

use super::context::Context;
use super::error::Cause;
use super::input::Input;
use super::{limits, progress, text};
use crate::parallel;
use crate::scene::Scene;
use assembly::{ProductTree, is_tessellated};
use brep::Brep;
use exchange::{Entity, Exchange};
use units::Units;

/// The steps of work that any file may take, beside [`limits::STEP_WORK`] for each of its bytes.
const FREE_STEPS: u64 = 3_000_000_000;
/// The most faults that are told one by one.
const MOST_FAULTS: usize = 8;

pub(super) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    let steps = FREE_STEPS + limits::STEP_WORK.most * bytes.len() as u64;
    let file = match bytes[..] {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Exchange::parse(text::decode(&bytes).as_bytes(), steps as i64),
        _ => Exchange::parse(&bytes, steps as i64),
    };
    drop(bytes);
    let mut assembly = ProductTree::read(&file);
    let colors = styles::colors(&file);

    // A body that several products list is meshed once.
    let mut listed: Vec<_> =
        assembly.components.iter().flat_map(|component| component.bodies.iter().copied()).collect();
    listed.sort_by_key(|(body, _)| body.number);
    listed.dedup_by_key(|(body, _)| body.number);
    let (progress, begin) = (context.progress, context.progress.steps(listed.len()));
    let mesh = |&(body, representation): &(Entity, Entity)| {
        let go_on = || !file.is_spent() && progress.check().is_ok();
        let (units, color) = (Units::of(representation), colors.get(&representation.number).copied());
        let results = if begin().is_err() {
            Vec::new()
        } else if is_tessellated(body) {
            tessellated::patches(body, &colors, color)
        } else {
            let brep = Brep::read(body, &colors, color);
            tessellation::patches(&brep, units, go_on)
                .into_iter()
                .chain(brep.faults.into_iter().map(Err))
                .collect()
        };
        let faults: Vec<_> = results.iter().filter_map(|result| result.as_ref().err().cloned()).collect();
        ((body.number, scene::meshes(results.into_iter().flatten().collect(), units)), faults)
    };
    let (bodies, faults): (Vec<_>, Vec<_>) = parallel::map(&listed, mesh).into_iter().unzip();
    context.progress.report(progress::FINISHING, 0, 1)?;
    if file.is_spent() {
        return Err(limits::STEP_WORK.exceeded());
    }

    if !file.is_whole {
        if listed.is_empty() {
            return Err(Cause::Truncated("its data has no end".into()));
        }
        context.leave_out("the file is cut short");
    }
    let faults: Vec<_> = assembly.faults.drain(..).chain(faults.into_iter().flatten()).collect();
    faults.iter().take(MOST_FAULTS).for_each(|fault| context.leave_out(format_args!("left out {fault}")));
    if faults.len() > MOST_FAULTS {
        context.leave_out(format_args!("left out {} more", faults.len() - MOST_FAULTS));
    }
    if listed.is_empty() && faults.is_empty() {
        return Err(Cause::NoGeometry("it has no solids or surfaces"));
    }
    scene::build(&assembly, bodies, context)
}
