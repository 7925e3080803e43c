//! The `rastty` command.

fn main() -> std::process::ExitCode {
    rastty::internals::main()
}
