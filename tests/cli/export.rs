//! Files, read back by other decoders.

use std::fs::{self, File};

use serde_json::Value;

use crate::support::Emulator;
use crate::{BOX_FACES, Folder, box_obj, extent};

/// A triangle that slides along x for 0.8 seconds.
fn sliding_gltf() -> Folder {
    let numbers: [f32; 17] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0.8, 0., 0., 0., 4., 0., 0.];
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "buffers": [{"uri": "data.bin", "byteLength": 68}], "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "animations": [{"name": "slide", "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]}"#;
    Folder::new().with("slide.gltf", gltf).with("data.bin", numbers.map(f32::to_le_bytes).as_flattened())
}

/// The frames of a GIF as a browser would show them, each with its delay.
fn decode_gif(folder: &Folder) -> Vec<(Vec<[u8; 4]>, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(File::open(folder.path("loop.gif")).unwrap()).unwrap();
    let mut canvas = vec![[0; 4]; usize::from(decoder.width()) * usize::from(decoder.height())];
    let mut frames = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert!(frame.palette.is_none());
        let pixels = canvas.iter_mut().zip(frame.buffer.as_chunks().0);
        pixels.filter(|(_, new)| new[3] > 0).for_each(|(shown, new)| *shown = *new);
        frames.push((canvas.clone(), frame.delay));
        if frame.dispose == gif::DisposalMethod::Background {
            canvas.fill([0; 4]);
        }
    }
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    frames
}

/// The mean error of a channel.
fn error(shown: &[[u8; 4]], exact: &image::RgbaImage) -> f32 {
    let errors = shown.as_flattened().iter().zip(exact.as_raw()).map(|(a, b)| f32::from(a.abs_diff(*b)));
    errors.sum::<f32>() / exact.as_raw().len() as f32
}

#[test]
fn the_camera_options_follow_the_geometry() {
    // In camera units the box is 0.5 by 1 by 2, and the view 4 high.
    let folder = Folder::new().with("box.obj", box_obj([1, 2, 4], &BOX_FACES));
    let size = |camera: &str| {
        extent(
            &folder.picture(&format!("box.obj --ortho --fov 90 --pixels 128x64 --background none {camera}")),
        )
    };
    assert_eq!(size("--distance 2 --yaw 0 --pitch 0"), [8, 16]);
    assert_eq!(size("--distance 2 --yaw -90 --pitch 0"), [32, 16]);
    assert_eq!(size("--distance 2 --yaw 0 --pitch 90"), [8, 32]);
    assert_eq!(size("--distance 2 --yaw 0 --pitch 0 --up z"), [8, 32]);
    assert_eq!(size("--eye -1,0,0 --target 0,0,0"), [64, 32]);
    assert_eq!(size("--eye -1,0,0 --section z=0.25"), [16, 32]);
    assert_eq!(size("--eye -1,0,0 --section -z=0.25"), [48, 32]);
}

#[test]
fn text_files_hold_what_is_printed() {
    let folder = Folder::new();
    for (name, color) in [("a.ans", "truecolor"), ("a.txt", "none")] {
        folder.run(&format!("deer -o {name}"));
        assert_eq!(
            fs::read_to_string(folder.path(name)).unwrap(),
            folder.run(&format!("deer --color {color}"))
        );
    }
}

#[test]
fn cells_are_drawn_as_a_terminal_would() {
    let folder = Folder::new();
    let (small, large) = (folder.picture("cube --pixels 20x12"), folder.picture("cube --cells --size 20x6"));
    assert_eq!(large.dimensions(), (160, 96));
    assert!(large.enumerate_pixels().all(|(x, y, pixel)| pixel == small.get_pixel(x / 8, y / 8)));
}

#[test]
fn a_gif_is_one_even_turn_that_does_not_shimmer() {
    let folder = Folder::new();
    folder.run("torus --pixels 96x64 --yaw 10 --frames 4 -o loop.gif");
    let frames = decode_gif(&folder);
    assert_eq!(frames.len(), 4);
    for ((shown, _), yaw) in frames.iter().zip([10, 100, 190, 280]) {
        let error = error(shown, &folder.picture(&format!("torus --pixels 96x64 --yaw {yaw}")));
        assert!(error < 2.0, "{error}");
        assert!((0..64).all(|row| shown[row * 96..][..4] == frames[0].0[row * 96..][..4]));
    }
}

#[test]
fn the_torus_shows_its_hole_all_through_a_turn() {
    let folder = Folder::new();
    folder.run("torus --pixels 40x40 --background none --frames 12 -o loop.gif");
    for (shown, _) in decode_gif(&folder) {
        let down_the_middle: Vec<_> = shown.chunks(40).map(|row| row[20][3] > 0).collect();
        assert_eq!(down_the_middle.chunk_by(|a, b| a == b).filter(|run| run[0]).count(), 2);
    }
}

#[test]
fn a_gif_of_an_animation_is_one_loop_at_its_own_pace() {
    let (folder, options) =
        (sliding_gltf(), "slide.gltf --pixels 96x32 --background none --aa 1 --distance 2");
    folder.run(&format!("{options} --frames 4 -o loop.gif"));
    for ((shown, delay), time) in decode_gif(&folder).iter().zip([0.0, 0.2, 0.4, 0.6]) {
        assert_eq!(*delay, 20);
        assert!(error(shown, &folder.picture(&format!("{options} --time {time}"))) < 0.2);
    }
}

#[test]
fn a_still_of_an_animation_is_filled_by_its_pose() {
    for time in [0.0, 0.7] {
        let picture =
            sliding_gltf().picture(&format!("slide.gltf --time {time} --pixels 64x64 --background none"));
        assert!(extent(&picture).into_iter().max() > Some(52), "{time}");
    }
}

#[test]
fn a_clip_is_chosen_by_name_or_number() {
    let folder = sliding_gltf();
    let [first, named, numbered, none] = ["", " --animation slide", " --animation 1", " --animation none"]
        .map(|clip| folder.run(&format!("slide.gltf --distance 3 --time 0.4{clip}")));
    assert!(first == named && first == numbered && first != none);
    assert!(folder.fail("slide.gltf --animation run", 1).contains("it has 1 slide"));
}

#[test]
fn a_cast_plays_back_as_the_stills_of_a_turn() {
    let folder = Folder::new();
    folder.run("boxes --size 40x12 --yaw 0 --frames 4 --aa 2 -o turn.cast");
    let cast = fs::read_to_string(folder.path("turn.cast")).unwrap();
    let lines: Vec<Value> = cast.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(["version", "width", "height"].map(|key| lines[0][key].as_u64().unwrap()), [2, 40, 12]);
    assert_eq!(lines.len(), 6);
    let mut screen = Emulator::new(40, 13);
    for (event, yaw) in lines[1..].iter().zip([0, 90, 180, 270]) {
        assert_eq!(event[1], "o");
        screen.play(event[2].as_str().unwrap().as_bytes());
        let mut still = Emulator::new(40, 13);
        still.play(
            folder.run(&format!("boxes --size 40x12 --aa 2 --yaw {yaw}")).replace('\n', "\r\n").as_bytes(),
        );
        assert_eq!(screen.picture(), still.picture());
    }
    screen.play(format!("{}$", lines[5][2].as_str().unwrap()).as_bytes());
    assert!(screen.is_restored() && screen.text().lines().nth(12).unwrap().starts_with('$'));
}

#[test]
fn bench_reports_its_figures() {
    let figures = |options: &str| -> Value {
        serde_json::from_str(&crate::run(&format!("bench torus --json --frames 3 {options}"))).unwrap()
    };
    let (pixels, cells) = (figures("--pixels 64x32"), figures("--size 40x12 --lod"));
    assert_eq!(pixels["triangles"], 32 * 14 * 2);
    assert!(pixels["raster_ms"].is_f64() && pixels["frame_ms"].is_null());
    assert!(
        cells["frame_ms"].as_f64() >= cells["raster_ms"].as_f64()
            && cells["bytes_per_frame"].as_u64() > Some(500)
    );
}

#[test]
fn a_png_can_go_to_standard_output_and_a_pam_holds_the_same_pixels() {
    let folder = Folder::new();
    let expected = folder.picture("cube --pixels 20x10");
    let piped = folder.command("cube --pixels 20x10 -o -").output().unwrap().stdout;
    assert!(image::load_from_memory(&piped).unwrap().into_rgba8() == expected);
    folder.run("cube --pixels 20x10 -o a.pam");
    let header = b"P7\nWIDTH 20\nHEIGHT 10\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n";
    assert_eq!(fs::read(folder.path("a.pam")).unwrap(), [header, &expected.as_raw()[..]].concat());
}

#[cfg(unix)]
mod faults {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    fn assert_untouched(folder: &Folder, name: &str) {
        assert_eq!(folder.names(), [name]);
        assert_eq!(fs::read_to_string(folder.path(name)).unwrap(), "old");
    }

    /// A limit on the size of files stands in for the disk, which a test cannot fill.
    #[test]
    fn a_full_disk_leaves_the_old_file() {
        for name in ["a.png", "a.gif", "a.cast", "a.ans"] {
            let folder = Folder::new().with(name, "old");
            let script = format!("ulimit -f 1 && exec \"$0\" torus --size 40x12 --frames 3 -o {name}");
            let mut shell = Command::new("sh");
            let output = shell
                .args(["-c", &script, env!("CARGO_BIN_EXE_rastty")])
                .current_dir(folder.path(""))
                .output()
                .unwrap();
            assert_eq!(output.status.code(), Some(1));
            assert!(
                String::from_utf8(output.stderr)
                    .unwrap()
                    .starts_with(&format!("rastty: cannot write {name}: "))
            );
            assert_untouched(&folder, name);
        }
    }

    #[test]
    fn a_signal_ends_an_export_inside_a_frame_and_leaves_the_old_file() {
        // So many layers of glass that the one frame would take minutes.
        let sheets = (0..20_000).map(|z| format!("v 0 0 {z}e-5\nv 1 0 {z}e-5\nv 0 1 {z}e-5\nf -3 -2 -1\n"));
        let model: String = ["mtllib a.mtl\nusemtl glass\n".to_owned()].into_iter().chain(sheets).collect();
        let inputs = Folder::new().with("a.obj", model).with("a.mtl", "newmtl glass\nd 0.001\n");
        let slow = format!("{} --pixels 4000x4000 --threads 1", inputs.path("a.obj").display());
        for (arguments, name, signal) in
            [("torus --frames 100000", "a.gif", Signal::TERM), (&slow, "a.png", Signal::INT)]
        {
            let folder = Folder::new().with(name, "old");
            let mut export = folder.command(&format!("{arguments} -o {name}")).spawn().unwrap();
            while folder.names().len() < 2 && export.try_wait().unwrap().is_none() {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
            kill_process(Pid::from_child(&export), signal).unwrap();
            assert_eq!(export.wait().unwrap().signal(), Some(signal.as_raw()));
            assert_untouched(&folder, name);
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_lack_of_memory_gives_one_line_and_leaves_the_old_file() {
        let folder = Folder::new().with("a.png", "old");
        let script = "ulimit -v 250000 && exec \"$0\" torus --threads 2 --pixels 8192x8192 -o a.png";
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_rastty")]).current_dir(folder.path(""));
        let output = shell.output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b"rastty: out of memory\n"[..]));
        assert_untouched(&folder, "a.png");
    }

    #[test]
    fn no_output_replaces_an_input_by_any_name() {
        let model = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
        let folder =
            Folder::new().with("a.obj", model).with("b.txt", model).with("a.mtl", "newmtl a\nmap_Kd a.png\n");
        image::RgbImage::new(2, 2).save(folder.path("a.png")).unwrap();
        fs::copy(folder.path("a.png"), folder.path("WALL.png")).unwrap();
        std::os::unix::fs::symlink("a.png", folder.path("soft.png")).unwrap();
        fs::hard_link(folder.path("a.png"), folder.path("hard.png")).unwrap();
        let contents =
            || folder.names().iter().map(|name| fs::read(folder.path(name)).unwrap()).collect::<Vec<_>>();
        let before = contents();
        for arguments in [
            "a.obj -o a.png",
            "a.obj --no-textures -o ./soft.png",
            "a.obj --sheet -o hard.png",
            "b.txt -o b.txt",
            "cube a.obj --grid -o a.png",
            "cube a.obj --together -o a.png",
            "cube --texture a.png -o a.png",
            "diff a.obj cube -o a.png",
            "walk . -o WALL.png",
        ] {
            assert!(folder.fail(arguments, 1).contains("which this command reads"), "{arguments}");
        }
        let piped =
            folder.command("- -o b.txt").stdin(File::open(folder.path("b.txt")).unwrap()).output().unwrap();
        assert!(!piped.status.success() && contents() == before);
    }
}
