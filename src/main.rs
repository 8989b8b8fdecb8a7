//! The `dokubench` program.

fn main() -> std::process::ExitCode {
    dokubench::program()
}
