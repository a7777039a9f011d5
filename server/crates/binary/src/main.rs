//! The `tributary` binary.

use std::process::ExitCode;

/// By default glibc gives each thread a heap of its own, and each heap stays as large as the largest
/// page that the thread has handled. A few pages of 16 MB would then take over 512 MB.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "only this call or the environment can set it")]
fn share_heaps() {
    // SAFETY: It takes two numbers, and no other thread has started.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 2) };
}

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    share_heaps();
    match tributary::cli::run(&assets::ASSETS) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tributary: {}", format!("{error:#}").replace('\n', " "));
            ExitCode::FAILURE
        }
    }
}
