//! What a thread is for, as far as its name says.

/// Whether it does a GPU's work, where there is none.
pub fn is_software_gpu(thread: &str) -> bool {
    thread.starts_with("llvmpipe")
}

/// Mesa ends the names of these with `:sh` or `:shlo` and a number. DXVK's and vkd3d's say more.
pub fn compiles_shaders(thread: &str) -> bool {
    let stem = thread.trim_end_matches(|letter: char| letter.is_ascii_digit());
    [":sh", ":shlo", ":sh_opt"].iter().any(|ending| stem.ends_with(ending))
        || ["dxvk-shader", "dxvk-pcompiler"].iter().any(|start| thread.starts_with(start))
}
