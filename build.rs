//! Builds the recording library, which the application carries inside itself.
//!
//! `cargo install` installs no shared library, and `cargo package` leaves out nested packages. So
//! the library is this same package, built once more with `--cfg probe` and no features.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(probe, has_probe)");
    println!("cargo::rerun-if-changed=build.rs");
    let var = |name: &str| env::var(name).unwrap_or_default();
    let can_load = var("CARGO_CFG_TARGET_OS") == "linux"
        && var("CARGO_CFG_TARGET_ENV") == "gnu"
        && ["x86_64", "aarch64"].contains(&&*var("CARGO_CFG_TARGET_ARCH"));
    if !can_load || env::var_os("CARGO_FEATURE_CLI").is_none() {
        return;
    }
    for source in ["Cargo.toml", "Cargo.lock", "src/lib.rs", "src/library"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("probe");
    let mut cargo = Command::new(env::var_os("CARGO").expect("Cargo sets it"));
    cargo
        .args(["rustc", "--lib", "--release", "--locked", "--no-default-features"])
        .args(["--crate-type", "cdylib", "--target", &var("TARGET"), "--target-dir"])
        .arg(&folder)
        .args(["--", "--cfg", "probe"])
        // A game may cancel a thread that sleeps in one of our functions, which unwinds through it.
        .args(["-C", "force-unwind-tables=yes", "-C", "link-arg=-Wl,-Bsymbolic,-z,nodelete"])
        .env("CARGO_BUILD_BUILD_DIR", &folder)
        .env("CARGO_PROFILE_RELEASE_PANIC", "abort")
        .env("CARGO_PROFILE_RELEASE_LTO", "true")
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("CARGO_FEATURE_") {
            cargo.env_remove(name);
        }
    }
    let built = cargo.output().expect("Cargo can be run");
    let log = String::from_utf8_lossy(&built.stderr);
    assert!(built.status.success(), "the recording library did not build:\n{log}");
    let library = folder.join(var("TARGET")).join("release/libtickscope.so");
    println!("cargo::rustc-env=TICKSCOPE_PROBE={}", library.display());
    println!("cargo::rustc-cfg=has_probe");
}
