//! The `tributary` binary.

use std::process::ExitCode;

#[tokio::main]
async fn main() -> ExitCode {
    match tributary::cli::run().await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tributary: {}", format!("{error:#}").replace('\n', " "));
            ExitCode::FAILURE
        }
    }
}
