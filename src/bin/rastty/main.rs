//! The `rastty` command. It uses the library as any other program would.

mod commands;
mod export;
mod session;
mod terminal;
mod viewer;
mod walk;

fn main() -> std::process::ExitCode {
    commands::main()
}
