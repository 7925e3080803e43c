//! Small models for the tests to open.

use std::path::Path;

use glam::{Quat, Vec2, Vec3};
use rastty::scene::{Clip, Curve, Interpolation, Track};
use rastty::{analysis, load};

use crate::document::comparison::{Comparison, Shown};
use crate::document::contents::Document;
use crate::options::overrides::Overrides;
use crate::viewer::source::ModelSource;

/// The cube, with a clip of two seconds that slides it 4 along x.
pub fn slider() -> ModelSource {
    let mut loaded = load::builtin::open("cube").unwrap();
    let (times, values) = ([0.0, 2.0].into(), [Vec3::ZERO, Vec3::X * 4.0].into());
    let path = Curve { times, values, interpolation: Interpolation::Linear };
    let motion = Some((Curve::constant(Vec3::ONE), Curve::constant(Quat::IDENTITY), path));
    let tracks = vec![Track { node: loaded.scene.instances[0].node, motion, weights: Vec::new() }];
    loaded.scene.clips.push(Clip { name: "slide".into(), duration: 2.0, tracks });
    ModelSource::ready(Document::of_file(Path::new("slider"), loaded, Overrides::default()).unwrap())
}

pub fn two_cubes() -> ModelSource {
    let [old, new] = ["cube"; 2].map(|name| load::builtin::open(name).unwrap().scene);
    let names = ["before", "after"].map(String::from);
    let (comparison, both) = Comparison::new(analysis::diff(&old, &new), names, Shown::Both);
    let mut document = Document::new("after".into(), both, None, Overrides::default()).unwrap();
    document.comparison = Some(comparison);
    ModelSource::ready(document)
}

/// A box 3 by 4 by 12, whose long diagonal is 13.
pub fn brick() -> ModelSource {
    let corners: String = (0..8).map(|i| format!("v {} {} {}\n", i & 1, i >> 1 & 1, i >> 2)).collect();
    let faces = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
    let mut loaded =
        load::from_bytes("brick.obj", (corners + faces).as_bytes(), &[], &Default::default()).unwrap();
    loaded.scene.meshes[0].positions.iter_mut().for_each(|corner| *corner *= Vec3::new(3.0, 4.0, 12.0));
    ModelSource::ready(Document::of_file(Path::new("brick"), loaded, Overrides::default()).unwrap())
}

/// A closed tube along z from 0 to 10, between two rings that run anticlockwise.
pub fn tube(outer: &[Vec2], inner: &[Vec2]) -> ModelSource {
    let rings = [(outer, 0), (outer, 10), (inner, 10), (inner, 0)];
    let vertices =
        rings.iter().flat_map(|(ring, z)| ring.iter().map(move |at| format!("v {} {} {z}\n", at.x, at.y)));
    let sides = outer.len();
    let faces = (0..4 * sides).map(|face| {
        let corner = |ring: usize, side: usize| (face / sides + ring) % 4 * sides + (face + side) % sides + 1;
        format!("f {} {} {} {}\n", corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0))
    });
    source_in("tube.obj", &vertices.chain(faces).collect::<String>())
}

pub fn square(half: f32) -> [Vec2; 4] {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|corner| Vec2::from(corner) * half)
}

pub fn source_in(name: &str, text: &str) -> ModelSource {
    let loaded = load::from_bytes(name, text.as_bytes(), &[], &Default::default()).unwrap();
    ModelSource::ready(Document::of_file(Path::new(name), loaded, Overrides::default()).unwrap())
}
