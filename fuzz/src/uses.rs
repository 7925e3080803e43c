//! What the commands do with a scene.

use rastty::analysis::{self, Workpiece};
use rastty::glam::{DVec3, Vec2};
use rastty::scene::{ColorBy, Scene};
use rastty::{
    Camera, Channel, Framebuffer, Model, Orbit, Renderer, Section, Settings, Shading, Survey, View,
};

use crate::Choices;

const VIEWS: [View; 12] = [
    View::Shaded,
    View::Shaded,
    View::Shaded,
    View::Wireframe,
    View::Depth,
    View::Normals,
    View::Overdraw,
    View::Uv,
    View::Objects,
    View::Defects,
    View::Overhang,
    View::Channel(Channel::Normal),
];

/// `info` and `check`, and now and then one of a printer's questions.
pub fn measure(scene: &Scene, any: &mut Choices) {
    analysis::area(scene);
    analysis::check(scene);
    let Ok(workpiece) = Workpiece::new(scene, &[]) else { return };
    match any.below(32) {
        1..4 => drop(workpiece.fit()),
        4..7 => _ = workpiece.overhang(45.0, scene.up),
        7..10 => _ = workpiece.rim_circle(any.vec3(), 10.0),
        10 => _ = workpiece.bed_fit(DVec3::new(1.0, 2.0, 3.0), scene.up),
        11 => _ = workpiece.thinnest_wall(),
        12 => drop(workpiece.thickness_view()),
        _ => {}
    }
}

/// `diff`, and the scenes of its picture.
pub fn compare(old: &Scene, new: &Scene) {
    let diff = analysis::diff(old, new);
    diff.old.scene.validate().and(diff.new.scene.validate()).unwrap();
}

/// Frames from outside and from within, and what lies under their middles.
pub fn draw(mut scene: Scene, any: &mut Choices) {
    let settings = settings(any);
    if any.one_in(4) {
        let name = scene.default_field().unwrap_or("height").into();
        if let Ok((colored, _)) = scene.colored_by(&ColorBy { name, ..ColorBy::default() }) {
            scene = colored;
        }
    }
    let mut model = Model::new(scene);
    if settings.level_of_detail {
        model.simplify();
    }
    model.set_time(Some(0), any.below(16) as f32 / 4.0);
    let mut frame = Framebuffer::new(1 + any.below(24), 1 + any.below(16));
    let mut renderer = Renderer::new();
    let close = Camera { orthographic: any.one_in(2), ..Camera::orbit(any.below(8) as f32 * 45.0, 0.0, 0.5) };
    for camera in [Orbit::framing(&model, frame.aspect()).camera(), close] {
        renderer.render(&model, &camera, &settings, &mut frame);
        Survey::new(&model, &camera, &settings, frame.aspect()).pick(Vec2::splat(0.5));
    }
}

fn settings(any: &mut Choices) -> Settings {
    Settings {
        view: any.among(&VIEWS),
        shading: any.among(&[Shading::Auto, Shading::Flat, Shading::Smooth, Shading::Toon]),
        aa: 1 + any.below(3),
        multisample: any.one_in(4),
        painter: any.one_in(4),
        wire_overlay: any.one_in(4),
        see_through: any.one_in(4),
        edges: any.sometimes(|_| true),
        normal_lines: any.one_in(4),
        shadows: any.one_in(8),
        occlusion: any.one_in(4),
        ground: any.one_in(8),
        backdrop: any.one_in(4),
        section: any.sometimes(|any| Section { axis: any.below(3), fraction: 0.5, flipped: false }),
        level_of_detail: any.one_in(2),
        ..Settings::default()
    }
}
