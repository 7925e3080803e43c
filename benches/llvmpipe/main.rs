//! Times rastty beside Mesa's llvmpipe on the same triangles, and compares their pictures.
//!
//! `cargo bench --bench llvmpipe -- [MODEL] [--split N,...] [--distance D]`; see docs/performance.md.

mod mesa;
mod subject;

use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use rastty::Framebuffer;
use rastty::{Background, Camera, Cull, Model, Renderer, Settings, Shading, View};

use mesa::{Mesa, Picture};

const SIZES: [[usize; 2]; 3] = [[200, 100], [400, 200], [1920, 1080]];
const FRAMES: usize = 30;
const ROUNDS: usize = 5;

#[derive(Parser)]
struct Args {
    /// A file or a built-in name
    #[arg(default_value = "torus")]
    model: String,
    /// How many times to split every triangle in four [default: 0,2,4 for the torus, else 0]
    #[arg(long, value_delimiter = ',')]
    split: Vec<u32>,
    /// Of the camera, where the model is 2 across
    #[arg(long, default_value_t = 3.5)]
    distance: f32,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let mut args = Args::parse();
    if args.split.is_empty() {
        args.split = if args.model == "torus" { vec![0, 2, 4] } else { vec![0] };
    }
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global()?;
    let mut mesa = Mesa::new()?;
    println!("{}, {} threads", mesa.name(), rayon::current_num_threads());
    println!("triangles     pixels  rastty ms  llvmpipe ms  times faster  same surface");

    for &splits in &args.split {
        let model = subject::open(&args.model, splits)?;
        model.optimize();
        let mesh = &model.scene().meshes[0];
        mesa.upload(mesh)?;
        for size @ [width, height] in SIZES {
            mesa.resize(size)?;
            let [ours, theirs, ratio] = race(&model, &mut mesa, size, args.distance);
            let (triangles, pixels) = (mesh.triangles.len(), format!("{width}x{height}"));
            let same = 100.0 * agreement(&model, &mut mesa, size, args.distance);
            println!("{triangles:9} {pixels:>10} {ours:10.3} {theirs:12.3} {ratio:13.1} {same:12.2}%");
        }
    }
    Ok(())
}

fn camera(frame: usize, distance: f32) -> Camera {
    Camera { fov_degrees: 45.0, ..Camera::orbit(360.0 * frame as f32 / FRAMES as f32, 20.0, distance) }
}

fn settings(view: View, background: Background) -> Settings {
    let plain =
        Settings { aa: 1, cull: Cull::On, shading: Shading::Smooth, occlusion: false, ..Settings::default() };
    Settings { view, background, ..plain }
}

/// The milliseconds of each side and their ratio. Rounds alternate, so that noise hits both alike.
fn race(model: &Model, mesa: &mut Mesa, [width, height]: [usize; 2], distance: f32) -> [f64; 3] {
    let orbit = |draw: &mut dyn FnMut(&Camera)| {
        median((0..FRAMES).map(|frame| {
            let start = Instant::now();
            draw(&camera(frame, distance));
            start.elapsed().as_secs_f64() * 1e3
        }))
    };
    let (mut renderer, mut picture) = (Renderer::new(), Framebuffer::new(width, height));
    let settings = settings(View::Shaded, Background::Solid([0; 3]));
    let rounds = [(); ROUNDS].map(|()| {
        let ours = orbit(&mut |camera| _ = renderer.render(model, camera, &settings, &mut picture));
        let theirs = orbit(&mut |camera| _ = mesa.draw(camera, Picture::Lit));
        [ours, theirs, theirs / ours]
    });
    [0, 1, 2].map(|column| median(rounds.iter().map(|round| round[column])))
}

/// Of the pixels that either covers, the share where both show the same normal. The second view
/// skims the surface, so that triangles cross the camera's plane.
fn agreement(model: &Model, mesa: &mut Mesa, [width, height]: [usize; 2], distance: f32) -> f64 {
    const TOLERANCE: u8 = 4;
    let mesh = &model.scene().meshes[0];
    let [spot, normal] = [&mesh.positions, &mesh.normals].map(|all| all[mesh.triangles[0][0] as usize]);
    let along = normal.any_orthonormal_vector();
    let skimming = Camera { eye: spot + normal * 0.02, target: spot + along * 0.1, ..camera(0, distance) };

    let (mut picture, mut covered, mut same) = (Framebuffer::new(width, height), 0, 0);
    for camera in [camera(4, distance), skimming] {
        Renderer::new().render(model, &camera, &settings(View::Normals, Background::None), &mut picture);
        let theirs = mesa.draw(&camera, Picture::Normals).chunks(width).rev().flatten();
        for (ours, theirs) in
            picture.pixels().iter().zip(theirs).filter(|(one, other)| one[3] | other[3] != 0)
        {
            covered += 1;
            same += u32::from(ours.iter().zip(theirs).all(|(one, other)| one.abs_diff(*other) <= TOLERANCE));
        }
    }
    f64::from(same) / f64::from(covered)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
