//! The `tickscope` program.

fn main() -> std::process::ExitCode {
    tickscope::internal::main()
}
