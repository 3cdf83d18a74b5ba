//! The Gomoku engine, for Gomocup managers and GUIs.

fn main() -> std::process::ExitCode {
    flagstone::protocol::gomoku_main()
}
