//! E57, through the e57 crate. Each scan becomes an object, at its pose.

use std::io::Cursor;

use e57::{E57Reader, PointCloud, RecordName};
use glam::{DAffine3, DQuat, DVec3, DVec4};

use super::columns::{self, Column};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::input::Input;
use crate::load::numbers::NumberType;
use crate::load::{limits, text, xml};
use crate::scene::Scene;

fn broken(error: e57::Error) -> Cause {
    Cause::Malformed(format!("bad E57 data: {error}"))
}

pub(in crate::load) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    // The crate trusts the header's sizes, and reads XML by recursion.
    let is_within = |place: usize| {
        bytes
            .get(place..)
            .and_then(|it| NumberType::U64.read(it, false))
            .is_some_and(|size| size <= bytes.len() as f64)
    };
    if ![16, 24, 32, 40].into_iter().all(is_within) {
        return Err(Cause::Truncated("it is smaller than its E57 header states".into()));
    }
    let description = E57Reader::raw_xml(Cursor::new(&*bytes)).map_err(broken)?;
    xml::parse(&text::decode(&description), 64)?;

    let mut reader = E57Reader::new(Cursor::new(&*bytes)).map_err(broken)?;
    let (mut scene, mut values) = (Scene::default(), 0_u64);
    for (scan, number) in reader.pointclouds().iter().zip(1..).filter(|(scan, _)| scan.records > 0) {
        values = values.saturating_add(scan.records.saturating_mul(scan.prototype.len() as u64));
        limits::check_unpacked(bytes.len(), values)?;
        let (names, numbers) = read_scan(&mut reader, scan, context)?;
        let vertices = columns::vertices(
            numbers.len() / names.len(),
            Column::of_rows(names.into_iter(), &numbers),
            context,
        )?;
        columns::add(
            &mut scene,
            &scan.name.clone().unwrap_or_else(|| format!("scan {number}")),
            vertices,
            context,
        )?;
    }
    Ok(scene)
}

/// The names of the columns, and a row for each point that the scanner saw.
fn read_scan(
    reader: &mut E57Reader<Cursor<&[u8]>>,
    scan: &PointCloud,
    context: &Context,
) -> Result<(Vec<String>, Vec<f64>), Cause> {
    use RecordName::*;
    let place = |name| scan.prototype.iter().position(|record| record.name == name);
    let places = |[a, b, c]: [RecordName; 3]| Some([place(a)?, place(b)?, place(c)?]);
    let cartesian = places([CartesianX, CartesianY, CartesianZ]);
    let coordinates = cartesian.or(places([SphericalRange, SphericalAzimuth, SphericalElevation]));
    let coordinates = coordinates.ok_or(Cause::NoGeometry("a scan has no coordinates"))?;
    let invalid = place(if cartesian.is_some() { CartesianInvalidState } else { SphericalInvalidState });
    let named =
        scan.prototype.iter().enumerate().filter_map(|(place, record)| Some((place, name_of(&record.name)?)));
    let (kept, names): (Vec<_>, Vec<_>) = named.unzip();
    let pose = scan.transform.as_ref().map_or(
        DAffine3::IDENTITY,
        |e57::Transform { rotation: r, translation: t }| {
            let rotation = DQuat::from_vec4(DVec4::new(r.x, r.y, r.z, r.w).normalize_or(DVec4::W));
            DAffine3::from_rotation_translation(rotation, DVec3::new(t.x, t.y, t.z))
        },
    );

    let mut numbers = Vec::new();
    for (step, point) in reader.pointcloud_raw(scan).map_err(broken)?.enumerate() {
        context.progress.report_sometimes(step, step, scan.records as usize)?;
        let point = point.map_err(broken)?;
        let get = |place: usize| {
            point
                .get(place)
                .and_then(|it| it.to_f64(&scan.prototype[place].data_type).ok())
                .unwrap_or(f64::NAN)
        };
        if invalid.is_none_or(|place| get(place) == 0.0) {
            let mut position = DVec3::from(coordinates.map(get));
            if cartesian.is_none() {
                let [range, azimuth, elevation] = position.to_array();
                position =
                    range * (glam::DVec2::from_angle(azimuth) * elevation.cos()).extend(elevation.sin());
            }
            numbers.extend(pose.transform_point3(position).to_array());
            numbers.extend(kept.iter().copied().map(get));
        }
    }
    Ok((["x", "y", "z"].into_iter().chain(names).map(str::to_owned).collect(), numbers))
}

fn name_of(record: &RecordName) -> Option<&str> {
    Some(match record {
        RecordName::ColorRed => "red",
        RecordName::ColorGreen => "green",
        RecordName::ColorBlue => "blue",
        RecordName::Intensity => "intensity",
        RecordName::RowIndex => "row",
        RecordName::ColumnIndex => "column",
        RecordName::ReturnIndex => "return_number",
        RecordName::ReturnCount => "number_of_returns",
        RecordName::TimeStamp => "time",
        RecordName::Unknown { name, .. } => name,
        _ => return None,
    })
}
