//! Builds the WASM front end and packs it, with the stylesheet, into the binary.

use std::{env, fmt::Write as _, fs, io::Write as _, path::Path, path::PathBuf, process::Command};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

const ROOT: &str = "../../..";
const WASM_TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    for input in ["app", "frontend", "server/crates/model", "style", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={ROOT}/{input}");
    }
    println!("cargo::rerun-if-env-changed=TRIBUTARY_SKIP_WASM");

    let mut pack = Pack {
        out: PathBuf::from(env::var("OUT_DIR")?),
        release: env::var("PROFILE")? == "release",
        table: String::new(),
    };
    let stylesheet = pack.add("style", "css", "text/css; charset=utf-8", &stylesheet()?)?;
    let icon =
        pack.add("icon", "svg", "image/svg+xml", &fs::read(format!("{ROOT}/style/icon.svg"))?)?;
    let scripts = if env::var_os("TRIBUTARY_SKIP_WASM").is_some() {
        None
    } else if has_wasm_target()? {
        Some(front_end(&mut pack)?)
    } else {
        println!(
            "cargo::warning=NO LIVE UPDATES in this build: the {WASM_TARGET} target is missing. \
             Run `rustup target add {WASM_TARGET}` and build again."
        );
        // A path that never exists makes the next build look for the target again.
        println!("cargo::rerun-if-changed=missing-wasm-target");
        None
    };
    let source = format!(
        "pub static ASSETS: Assets = \
         Assets {{ stylesheet: {stylesheet:?}, icon: {icon:?}, script: {scripts:?}, files: &[{}] }};",
        pack.table
    );
    Ok(fs::write(pack.out.join("assets.rs"), source)?)
}

/// The files of `style/`, joined in the order of their names.
fn stylesheet() -> Result<Vec<u8>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(format!("{ROOT}/style"))? {
        paths.push(entry?.path());
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "css"));
    paths.sort();
    Ok(paths.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?.concat())
}

fn has_wasm_target() -> Result<bool> {
    let printed = Command::new(env::var("RUSTC")?)
        .args(["--print", "target-libdir", "--target", WASM_TARGET])
        .output()?;
    Ok(Path::new(String::from_utf8(printed.stdout)?.trim()).is_dir())
}

/// Packs the WASM and its scripts, and returns the address of the one that pages load.
fn front_end(pack: &mut Pack) -> Result<String> {
    // The outer build holds the lock on its own target folder, so the WASM is built in another.
    let target_dir = pack.out.ancestors().nth(4).context("OUT_DIR is too shallow")?.join("wasm");
    let (profile, folder) =
        if pack.release { ("wasm-release", "wasm-release") } else { ("dev", "debug") };
    // Hydration needs the WASM and the server to agree on `erase_components`. The flag is passed on
    // from the server's build, because `cargo install` ignores `.cargo/config.toml`.
    let flags = env::var_os("CARGO_CFG_ERASE_COMPONENTS").map_or("", |_| "--cfg=erase_components");
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--package", "frontend", "--target", WASM_TARGET, "--profile", profile])
        .arg("--target-dir")
        .arg(&target_dir)
        .env("CARGO_ENCODED_RUSTFLAGS", flags)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(status.success(), "the front end did not compile");

    let bound = pack.out.join("bindgen");
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(target_dir.join(WASM_TARGET).join(folder).join("frontend.wasm"))
        .web(true)?
        .remove_name_section(true)
        .generate(&bound)?;
    let script = "text/javascript; charset=utf-8";
    let wasm =
        pack.add("app", "wasm", "application/wasm", &fs::read(bound.join("frontend_bg.wasm"))?)?;
    let glue = pack.add("app", "js", script, &fs::read(bound.join("frontend.js"))?)?;
    let boot = fs::read_to_string(format!("{ROOT}/frontend/boot.js"))?
        .replace("./frontend_bg.wasm", &wasm.replace("/assets", "."))
        .replace("./frontend.js", &glue.replace("/assets", "."));
    pack.add("boot", "js", script, boot.as_bytes())
}

struct Pack {
    out: PathBuf,
    release: bool,
    table: String,
}

impl Pack {
    /// Writes a file plain and compressed, and returns its address, which holds its hash.
    fn add(
        &mut self,
        stem: &str,
        extension: &str,
        content_type: &str,
        bytes: &[u8],
    ) -> Result<String> {
        let name = format!("{stem}.{}.{extension}", hex::encode(&Sha256::digest(bytes)[..6]));
        let path = self.out.join(format!("{stem}.{extension}")).display().to_string();
        let (gzip_path, brotli_path) = (format!("{path}.gz"), format!("{path}.br"));
        // An unchanged file is skipped, because compressing the WASM would take longer than the
        // rest of a build that only changed the style.
        if fs::read(&path).ok().as_deref() != Some(bytes) {
            let (gzip_level, brotli_level) = if self.release { (9, 11) } else { (1, 1) };
            let mut gzip =
                flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(gzip_level));
            gzip.write_all(bytes)?;
            let mut brotli = brotli::CompressorWriter::new(Vec::new(), 4096, brotli_level, 22);
            brotli.write_all(bytes)?;
            fs::write(&gzip_path, gzip.finish()?)?;
            fs::write(&brotli_path, brotli.into_inner())?;
            fs::write(&path, bytes)?;
        }
        write!(
            self.table,
            "Asset {{ name: {name:?}, content_type: {content_type:?}, plain: include_bytes!({path:?}), \
             gzip: include_bytes!({gzip_path:?}), brotli: include_bytes!({brotli_path:?}) }},"
        )?;
        Ok(format!("/assets/{name}"))
    }
}
