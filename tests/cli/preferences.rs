//! The configuration file, and the converters that it names.

use std::fs;

use crate::{BOX_FACES, Folder, box_obj, run};

const STORED: &str = include_str!("fixtures/config-0.2.toml");

fn with_config(text: &str) -> Folder {
    Folder::new().with("config.toml", text).with("box.obj", box_obj([1, 2, 3], &BOX_FACES))
}

#[test]
fn a_stored_file_means_the_flags_that_it_always_did() {
    let folder = with_config(STORED);
    let all =
        "--background 102030 --no-textures --no-occlusion --fov 40 --light-yaw -12.5 --size 30x9 --color 256";
    for (model, flags) in [("deer", "--shadows --up -y"), ("box.obj", "--up z --from 9,-8,7")] {
        assert_eq!(
            folder.run(&format!("{model} --config config.toml --print")),
            folder.run(&format!("{model} {all} {flags}"))
        );
    }
    assert_eq!(folder.picture("deer --config config.toml").dimensions(), (64, 48));
    assert!(folder.run("info deer --config config.toml").starts_with('{'));
}

#[test]
fn flags_win_also_where_they_conflict() {
    let folder = with_config(
        "wires = true\nno-textures = true\neye = [0, 0, 3]\nview = \"depth\"\ncells = true\nsize = \"9x9\"",
    );
    let flags = "plane --no-wires --textures --yaw 10 --view normals --pixels 20x20";
    assert_eq!(folder.run(&format!("{flags} --config config.toml")), run(flags));
}

#[test]
fn each_file_of_a_list_gets_the_options_of_its_extension() {
    let folder = with_config("[extension.obj]\nview = \"depth\"");
    let expected = format!("cube\n{}box.obj\n{}", run("cube"), folder.run("box.obj --view depth"));
    assert_eq!(folder.run("cube box.obj --config config.toml"), expected);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, message) in [
        ("fov = 30\n\nshadow = true", "line 3: shadow: unknown key"),
        ("\nfov = 300", "line 2: fov: bad value \"300\": expected a number from 1 to 179"),
        ("[extension.stl]\nview = \"pretty\"", "line 2: view: bad value \"pretty\": expected one of shaded"),
        ("wires = \"yes\"", "line 1: wires: expected true or false"),
        ("output = \"a.png\"", "line 1: output: this can only be a flag"),
        ("\n\nfov = = 3", "line 3: "),
        ("[keys]\nexplode = \"x\"", "line 2: no action is named \"explode\""),
        ("[keys]\nquit = \"hyper+q\"", "line 2: quit: no key is named"),
        ("[converters.scad]\ncommand = \"openscad {input}\"", "line 2: command: expected a list"),
    ] {
        let folder = with_config(text);
        let error = folder.fail("cube --config config.toml", 1);
        assert!(error.starts_with(&format!("rastty: config.toml, {message}")), "{error}");
        assert!(folder.run("doctor --config config.toml").contains(message));
    }
}

#[test]
fn the_file_comes_from_the_configuration_folder_and_never_from_the_models() {
    let folder = with_config("view = \"depth\"");
    fs::create_dir(folder.path("rastty")).unwrap();
    fs::write(folder.path("rastty/config.toml"), "\u{feff}view = \"normals\"\r\n").unwrap();
    let under = |home: &std::path::Path, arguments| {
        String::from_utf8(folder.command(arguments).env("XDG_CONFIG_HOME", home).output().unwrap().stdout)
            .unwrap()
    };
    assert_eq!(under(&folder.path(""), "cube"), run("cube --view normals"));
    assert_eq!(under(&folder.path(""), "cube --no-config"), run("cube"));
    assert_eq!(under(".".as_ref(), "cube"), run("cube"));
    assert!(under(&folder.path(""), "doctor").contains("config.toml\n"));
}

#[cfg(unix)]
mod converters {
    use super::*;
    use crate::viewer::open;

    fn with_script(script: &str) -> Folder {
        let converter = r#"converters.part = { command = ["/bin/sh", "convert", "{input}", "{output}"], format = "obj" }"#;
        with_config(converter)
            .with("convert", format!("PATH=/bin:/usr/bin\n{script}"))
            .with("a.part", box_obj([1, 2, 3], &BOX_FACES))
    }

    #[test]
    fn a_name_reaches_the_program_as_one_argument_and_no_shell_reads_it() {
        let name = "$(touch${IFS}x);'.box.txt";
        let folder = with_config(STORED).with(name, box_obj([1, 2, 3], &BOX_FACES));
        assert!(folder.run(&format!("info {name} --config config.toml")).contains("\"size\":[1.0,2.0,3.0]"));
        assert_eq!(folder.run("info . --config config.toml").lines().count(), 2);
        assert!(!folder.path("x").exists());
    }

    #[test]
    fn errors_show_in_the_viewer_and_watching_mends_them() {
        let folder =
            with_script("grep -q bad \"$1\" && { echo 'ERROR: line 7' >&2; exit 1; }; cp \"$1\" \"$2\"");
        let mut pty = open(&folder, "a.part --watch --config config.toml");
        pty.until_text("1 × 2 × 3");
        fs::write(folder.path("a.part"), "bad").unwrap();
        pty.until_text("ERROR: line 7");
        fs::write(folder.path("a.part"), box_obj([2, 2, 3], &BOX_FACES)).unwrap();
        pty.until_text("2 × 2 × 3");
        pty.quit();
    }

    #[test]
    fn cancelling_or_quitting_ends_the_program_and_removes_its_folder() {
        for key in ["\x1b", "q"] {
            let folder = with_script("dirname \"$2\" >draft; mv draft place; sleep 600");
            let mut pty = open(&folder, "a.part box.obj --config config.toml");
            pty.until("the converter", |_| folder.path("place").exists());
            let place = fs::read_to_string(folder.path("place")).unwrap();
            pty.send(key);
            pty.until("its end", |_| !fs::exists(place.trim()).unwrap());
        }
    }
}
