//! Thin lines, from a scene to braille.

use glam::Vec3;
use rastty::scene::{Lighting, Material, Mesh, Scene};
use rastty::{
    Background, Camera, Color, Cull, Format, Grid, Mark, Model, Presenter, Quality, Settings, Stats, Target,
    View, WireDetail, glyph_covers,
};

const THIN: Format = Format { thin_lines: true, ..Format::DEFAULT };

fn cells(
    model: &Model,
    camera: &Camera,
    settings: &Settings,
    format: Format,
    size: [usize; 2],
) -> (Grid, Stats) {
    let mut presenter = Presenter::new();
    let stats = presenter.present(model, camera, settings, Target::Cells(format, size), Quality::Still);
    (Grid::of(presenter.framebuffer(), format), stats)
}

/// The places of the braille dots, on a screen that runs from 0 to 1.
fn dots(grid: &Grid) -> Vec<glam::Vec2> {
    let size = glam::Vec2::new(grid.columns() as f32, grid.rows() as f32);
    let all = (0..4 * grid.rows()).flat_map(|y| (0..2 * grid.columns()).map(move |x| (x, y)));
    let is_set = |&(x, y): &(usize, usize)| {
        let glyph = grid.row(y / 4)[x / 2].glyph;
        ('\u{2801}'..='\u{28ff}').contains(&glyph)
            && glyph_covers(glyph, (x % 2) as f32 / 2.0, (y % 4) as f32 / 4.0).unwrap()
    };
    all.filter(is_set)
        .map(|(x, y)| glam::Vec2::new((x as f32 + 0.5) / 2.0, (y as f32 + 0.5) / 4.0) / size)
        .collect()
}

fn builtin(name: &str) -> Model {
    Model::new(rastty::builtin(name).unwrap().scene)
}

/// Looks along -z in parallel projection, with y from -1.25 to 1.25.
fn front() -> Camera {
    Camera { eye: Vec3::Z * 1.25, target: Vec3::ZERO, fov_degrees: 90.0, orthographic: true }
}

fn square(color: Vec3) -> Model {
    let positions = vec![
        Vec3::new(-1.0, -1.0, 0.0),
        Vec3::new(1.0, -1.0, 0.0),
        Vec3::new(1.0, 1.0, 0.0),
        Vec3::new(-1.0, 1.0, 0.0),
    ];
    let mut scene = Scene::default();
    let mesh = Mesh { positions, triangles: vec![[0, 1, 2], [0, 2, 3]], ..Mesh::default() };
    scene.add(
        "square",
        mesh,
        Material { color: color.extend(1.0), lighting: Lighting::Unlit, ..Material::default() },
    );
    Model::new(scene)
}

#[test]
fn a_small_square_is_its_four_sides_and_a_larger_one_has_its_diagonal_too() {
    let settings = Settings { view: View::Wireframe, background: Background::None, ..Settings::default() };
    let (small, stats) = cells(&square(Vec3::ONE), &front(), &settings, THIN, [6, 3]);
    assert_eq!(small.to_string(), "⢰⠒⠒⠒⠒⡆\n⢸    ⡇\n⠸⠤⠤⠤⠤⠇\n");
    assert_eq!(stats.wire_detail, Some(WireDetail::Polygons));
    let (large, stats) = cells(&square(Vec3::ONE), &front(), &settings, THIN, [12, 6]);
    assert_eq!(large.to_string().lines().nth(2), Some(" ⡇    ⡠⠊  ⢸"));
    assert_eq!(stats.wire_detail, Some(WireDetail::Triangles));
}

#[test]
fn a_mark_is_dots_over_the_cells_own_colour_unless_thin_lines_are_off() {
    let marks = vec![Mark {
        ends: [Vec3::new(-0.7, 0.1, 0.0), Vec3::new(0.7, 0.1, 0.0)],
        color: [255, 255, 0],
        width: 1.0,
        on_top: false,
    }];
    let settings = Settings { marks, ..Settings::default() };
    let cell = cells(&square(Vec3::Z), &front(), &settings, THIN, [6, 3]).0.row(1)[2];
    assert_eq!(
        (cell.glyph, cell.foreground, cell.background),
        ('⠒', Color::rgb([255, 255, 0]), Color::rgb([0, 0, 255]))
    );
    let (half_blocks, _) = cells(&square(Vec3::Z), &front(), &settings, Format::default(), [6, 3]);
    assert!(half_blocks.to_string().chars().all(|glyph| " ▄\n".contains(glyph)));
}

#[test]
fn a_boxs_dots_lie_on_the_edges_that_culling_and_the_depth_buffer_leave() {
    let corner =
        |number: usize| Vec3::from([0, 1, 2].map(|axis| if number >> axis & 1 == 1 { 1.0 } else { -1.0 }));
    let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    let mut scene = Scene::default();
    scene.add(
        "box",
        Mesh { positions: (0..8).map(corner).collect(), triangles, ..Mesh::default() },
        Material::default(),
    );
    let (model, camera) = (Model::new(scene), Camera::orbit(30.0, 20.0, 6.5));

    for (see_through, cull, front, back) in [
        (false, Cull::Off, true, false),
        (true, Cull::Off, true, true),
        (true, Cull::On, true, false),
        (true, Cull::Front, false, true),
    ] {
        let is_drawn = |quad: &&[u32; 4]| {
            let normal = quad.iter().map(|&number| corner(number as usize)).sum::<Vec3>() / 4.0;
            if normal.dot(camera.eye - normal) > 0.0 { front } else { back }
        };
        // In dots, of which there are 96 each way.
        let place = |number: u32| camera.project(corner(number as usize), 1.0).unwrap() * 96.0;
        let sides =
            |&[a, b, c, d]: &[u32; 4]| [[a, b], [b, c], [c, d], [d, a], [a, c]].map(|ends| ends.map(place));
        let edges: Vec<_> = quads.iter().filter(is_drawn).flat_map(sides).collect();

        let settings = Settings { view: View::Wireframe, see_through, cull, ..Settings::default() };
        let drawn: Vec<_> =
            dots(&cells(&model, &camera, &settings, THIN, [48, 24]).0).iter().map(|dot| dot * 96.0).collect();
        let along =
            |[from, to]: [glam::Vec2; 2]| (0..=100).map(move |step| from.lerp(to, step as f32 / 100.0));
        let wanted: Vec<_> = edges.into_iter().flat_map(along).collect();
        for (these, others) in [(&drawn, &wanted), (&wanted, &drawn)] {
            let stray = these.iter().find(|one| others.iter().all(|other| one.distance(*other) > 1.3));
            assert_eq!(stray, None, "{see_through} {cull:?}");
        }
    }
}

#[test]
fn a_mesh_too_dense_for_the_screen_is_drawn_as_its_outline() {
    let settings = Settings { view: View::Wireframe, ..Settings::default() };
    let detail = |size| {
        cells(&builtin("torus"), &Camera::orbit(0.0, 50.0, 4.0), &settings, THIN, size).1.wire_detail.unwrap()
    };
    assert_eq!(
        [[20, 8], [80, 24], [300, 100]].map(detail),
        [WireDetail::Outline, WireDetail::Polygons, WireDetail::Triangles]
    );
}
