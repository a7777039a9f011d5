//! The `tributary` binary.

use std::process::ExitCode;

fn main() -> ExitCode {
    match tributary::cli::run(&assets::ASSETS) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tributary: {}", format!("{error:#}").replace('\n', " "));
            ExitCode::FAILURE
        }
    }
}
