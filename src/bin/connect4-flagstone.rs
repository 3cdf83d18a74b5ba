//! The Connect Four engine, for match managers and GUIs.

fn main() -> std::process::ExitCode {
    flagstone::protocol::connect4_main()
}
