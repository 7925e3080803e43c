//! The `rastty` command.

fn main() -> std::process::ExitCode {
    rastty::cli::main()
}
