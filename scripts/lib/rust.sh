# shellcheck shell=bash
# Puts a Rust with the WASM target on PATH, and builds with it. Needs needs.sh and $root.

wasm_target=wasm32-unknown-unknown
conda_rust=1.96.0
conda_prefix=${XDG_CACHE_HOME:-$HOME/.cache}/tributary/rust-$conda_rust
oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "${root:?}/Cargo.toml")
target_dir=${CARGO_TARGET_DIR:-$root/target}

rust_is_recent() {
    local version
    version=$(rustc --version 2>/dev/null) && has cargo || return 1
    version=${version#rustc 1.}
    ((${version%%.*} >= ${oldest_rust#1.}))
}

has_target() { [[ -d $(rustc --print target-libdir --target "$1" 2>/dev/null) ]]; }

rust_is_ready() { rust_is_recent && has_target $wasm_target; }

use_conda_rust() {
    PATH=$conda_prefix/bin:$PATH rust_is_ready && export PATH=$conda_prefix/bin:$PATH
}

find_rust() {
    has cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    if rust_is_ready || use_conda_rust; then return; fi
    if has rustup && rust_is_recent; then
        say "Adding the $wasm_target target with rustup"
        rustup target add $wasm_target >/dev/null 2>&1 && rust_is_ready && return
        say "rustup could not fetch it"
    fi
    local conda
    for conda in micromamba mamba conda; do
        has $conda || continue
        say "Fetching Rust $conda_rust with $conda into $conda_prefix (about 2 GB)"
        $conda create -y -q -p "$conda_prefix" --override-channels -c conda-forge \
            rust=$conda_rust rust-std-$wasm_target=$conda_rust >&2 && use_conda_rust && return
    done
    die "Tributary needs Rust $oldest_rust or newer, with the $wasm_target target. Get rustup:
  Debian:  sudo apt-get install rustup     (before Debian 13: see https://rustup.rs)
  Fedora:  sudo dnf install rustup && rustup-init -y
  macOS:   brew install rustup
and then:  rustup default stable && rustup update && rustup target add $wasm_target"
}

# find_tool NAME VERSION: puts a cargo subcommand on PATH. conda-forge's build saves compiling it.
find_tool() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/tributary/$1-$2
    PATH=$PATH:$prefix/bin
    has "$1" && return
    say "Installing $1 into $prefix"
    has micromamba && micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$1>=$2" >&2 && return
    cargo install --locked --root "$prefix" "$1@$2"
}

# in_checkout COMMAND…: the caller's folder stays, so that relative paths in arguments hold.
in_checkout() { (cd "$root" && "$@"); }

# Sets $tributary.
build_release() {
    tributary=$target_dir/release/tributary
    [[ -x $tributary ]] || say "Building Tributary. The first time takes some minutes."
    in_checkout env -u TRIBUTARY_SKIP_WASM cargo build --release --locked "$@"
}
