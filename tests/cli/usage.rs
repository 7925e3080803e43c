//! Help, and the refusal of wrong usage.

use crate::{Folder, run};

#[test]
fn help_opens_with_examples_and_is_grouped() {
    let help = run("--help");
    let places = ["Examples:", "Usage:", "Commands:", "Output:", "Camera:", "Picture:", "Light:"]
        .map(|title| help.find(title).unwrap());
    assert!(places.is_sorted());
}

#[test]
fn the_manual_and_the_completions_have_every_option() {
    let help = run("-h") + &run("bench -h") + &run("diff -h");
    let options = help.split_whitespace().filter_map(|word| word.strip_prefix("--"));
    let options: Vec<_> = options.map(|word| word.split([',', ';', '[']).next().unwrap()).collect();
    assert!(options.len() > 40);
    for command in ["man", "completions bash", "completions zsh", "completions fish"] {
        let text = run(command).replace("\\-", "-");
        assert_eq!(options.iter().find(|option| !text.contains(**option)), None, "{command}");
    }
}

#[test]
fn values_past_a_limit_are_refused_before_any_work() {
    let folder = Folder::new();
    for (arguments, limit) in [
        ("--pixels 16385x1 -o a.png", "16384"),
        ("--pixels 16384x16384 -o a.png", "67108864"),
        ("--size 2049x10", "2048"),
        ("--size 2000x2000 --mode kitty", "67108864"),
        ("--size 2000x2000 --cells -o a.png", "67108864"),
        ("--aa 9", "8"),
        ("--aa 8 --pixels 8000x8000 -o a.png", "134217728"),
        ("--frames 100001 -o a.gif", "100000"),
        ("--frames 0 -o a.gif", "100000"),
        ("--fov 180", "179"),
        ("-o a.jpg", ".png"),
    ] {
        assert!(folder.fail(&format!("missing.obj {arguments}"), 2).contains(limit), "{arguments}");
    }
    assert!(folder.names().is_empty());
}

#[test]
fn a_command_after_an_option_is_told_to_come_first() {
    assert!(Folder::new().fail("--threads 1 info cube", 2).contains("rastty info [OPTIONS]"));
    let folder = Folder::new().with("info", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert!(folder.run("--color none info").contains('▓'));
}

#[test]
fn a_refused_argument_cannot_act_on_the_terminal() {
    for arguments in
        ["-o \x1b]0;x\x07.jpg", "--view \x1b]0;x\x07", "--\x1b]0;x\x07", "-o \u{9d}0;x\x07/a.png"]
    {
        let output = Folder::new().command(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            !output.status.success() && message.chars().all(|c| c == '\n' || !c.is_control()),
            "{message:?}"
        );
    }
}

#[cfg(windows)]
#[test]
fn wildcards_are_expanded_as_a_unix_shell_would() {
    let model = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let folder = Folder::new().with("a.obj", model).with("b.obj", model).with("c.txt", model);
    assert_eq!(folder.run("info *.obj"), folder.run("info a.obj b.obj"));
}
