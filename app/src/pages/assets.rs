//! The files that pages load, under addresses that hold their hashes.

#[derive(Debug)]
pub struct Assets {
    pub stylesheet: &'static str,
    pub icon: &'static str,
    /// The boot script's address, or `None` in a build without WASM.
    pub script: Option<&'static str>,
    pub files: &'static [Asset],
}

#[derive(Debug)]
pub struct Asset {
    pub name: &'static str,
    pub content_type: &'static str,
    pub plain: &'static [u8],
    pub gzip: &'static [u8],
    pub brotli: &'static [u8],
}
