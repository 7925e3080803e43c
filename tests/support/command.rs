//! Commands to run in a pty.

use portable_pty::CommandBuilder;

const BINARY: &str = env!("CARGO_BIN_EXE_rastty");

/// The binary, in the environment of a truecolor terminal and nothing else.
pub fn rastty(arguments: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(BINARY);
    command.args(arguments);
    command.cwd(env!("CARGO_MANIFEST_DIR"));
    command.env_clear();
    for (name, value) in [("TERM", "xterm-256color"), ("COLORTERM", "truecolor"), ("LANG", "C.UTF-8")] {
        command.env(name, value);
    }
    command
}

/// A Unix shell in the same environment, where `$RASTTY` is the binary.
pub fn shell(arguments: &[&str]) -> CommandBuilder {
    let mut command = rastty(arguments);
    command.get_argv_mut()[0] = "/bin/sh".into();
    command.env("PATH", "/bin:/usr/bin");
    command.env("RASTTY", BINARY);
    command
}
