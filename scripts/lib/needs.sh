# shellcheck shell=bash
# System programs: installed where we may, and otherwise named, all before the first long build.

say() { printf '%s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null; }

debian=() fedora=() macos=()

# lacks DEBIAN FEDORA HOMEBREW: notes a missing program by its packages. "-" is for none.
lacks() {
    debian+=("$1") fedora+=("$2")
    [[ $3 == - ]] || macos+=("$3")
}

# need PROGRAM DEBIAN FEDORA HOMEBREW
need() { has "$1" || lacks "$2" "$3" "$4"; }

need_compiler() { need cc build-essential gcc -; }

need_browser() {
    need npm npm nodejs-npm node
    [[ ${CHROMIUM-} ]] || has chromium || has chromium-browser || has google-chrome ||
        need chromium-headless-shell chromium-headless-shell chromium chromium
}

need_firefox() { [[ ${FIREFOX-} ]] || has firefox-esr || need firefox firefox-esr firefox firefox; }

need_proxies() {
    need nginx nginx-light nginx nginx
    need caddy caddy caddy caddy
    need pgbouncer pgbouncer pgbouncer pgbouncer
    need openssl openssl openssl openssl
}

install_missing() {
    [[ ${debian[*]-} ]] || return 0
    if [[ $EUID == 0 ]] && has apt-get; then
        say "Installing ${debian[*]}"
        apt-get update -qq >&2
        DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${debian[@]}" >&2
        debian=() fedora=() macos=()
        return
    fi
    die "Some programs are missing. Install them, and run this again.
  Debian:  sudo apt-get install ${debian[*]}
  Fedora:  sudo dnf install ${fedora[*]}
  macOS:   xcode-select --install${macos[*]+; brew install ${macos[*]}}"
}
