//! What a library is, as far as its file's name says.

fn begins_with_any(file: &str, beginnings: &[&str]) -> bool {
    beginnings.iter().any(|beginning| file.starts_with(beginning))
}

/// Whether it is part of a graphics driver.
pub fn is_driver(file: &str) -> bool {
    const DRIVERS: [&str; 10] = [
        "libnvidia-",
        "libGLX_",
        "libEGL_",
        "libgallium",
        "libvulkan_",
        "libdrm",
        "amdvlk",
        "libmali",
        "libglapi",
        "libGLdispatch",
    ];
    begins_with_any(file, &DRIVERS) || file.ends_with("_dri.so")
}

/// Whether it does nothing in a game but compile shaders.
#[cfg(not(probe))]
pub fn is_shader_compiler(file: &str) -> bool {
    const COMPILERS: [&str; 11] = [
        "libLLVM",
        "libnvidia-glvkspirv",
        "libnvidia-gpucomp",
        "libshaderc",
        "libglslang",
        "libSPIRV",
        "libspirv",
        "libdxcompiler",
        "libvkd3d-shader",
        "d3dcompiler",
        "dxcompiler",
    ];
    begins_with_any(file, &COMPILERS)
}

/// Whether every program uses it, so that its caller says more about a hitch than it does.
#[cfg(all(not(probe), target_os = "linux"))]
pub fn is_basic(file: &str) -> bool {
    const BASICS: [&str; 11] = [
        "libc.so",
        "libc-2",
        "libm.so",
        "libm-2",
        "libmvec",
        "libpthread",
        "libstdc++",
        "libc++",
        "libgcc_s",
        "[vdso]",
        super::LIBRARY_NAME,
    ];
    begins_with_any(file, &BASICS)
}
