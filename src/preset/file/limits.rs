//! What a preset may hold. The bounds are far beyond any real run, and near enough that arithmetic
//! on a file's figures cannot overflow or go on for ever.

/// The largest attachment that GitHub takes in an issue.
pub const MAX_BYTES: usize = 25_000_000;
pub const MAX_DEPTH: usize = 32;
/// A file of real samples reaches [`MAX_BYTES`] first.
pub const MAX_VALUES: usize = 6_000_000;
pub const MAX_NOTES: usize = 100_000;
/// The longest name under which a preset can be saved.
pub const MAX_NAME: usize = 200;
/// All the samples of one list together: about three years.
pub const MAX_TOTAL_NS: f64 = 1e17;

/// The longest single span. A run may have been suspended for days.
const WEEK_NS: f64 = 7.0 * 86_400e9;

pub fn too_deep() -> String {
    format!("lists and objects are nested more than {MAX_DEPTH} deep, which is the limit")
}

/// The least and the most for the number, or each of the numbers, under `key`.
pub fn range(key: &str) -> (f64, f64) {
    let unit = |suffix: &str| key.ends_with(suffix);
    match key {
        "version" => (1.0, u32::MAX.into()),
        "margin_us" => (0.0, 1e6),
        "tolerance_us" | "requested_us" => (0.0, 1e9),
        "cpu_budget_percent" | "on_time_percent" => (0.0, 100.0),
        "counter_hz" => (1e3, 1e11),
        "load_threads" | "cores" | "physical_cores" | "width" | "height" => (0.0, 65_536.0),
        "frames" => (0.0, u32::MAX.into()),
        "errors_ns" => (-WEEK_NS, WEEK_NS),
        "min" | "p50" | "p90" | "p99" | "max" => (-WEEK_NS / 1e3, WEEK_NS / 1e3),
        "wraps_in_s" | "beat_period_s" => (0.0, 1e30),
        "added_latency_ms" => (-WEEK_NS / 1e6, WEEK_NS / 1e6),
        _ if unit("_ns") => (0.0, WEEK_NS),
        _ if unit("_ms") => (0.0, WEEK_NS / 1e6),
        _ if unit("_fps") || unit("_percent") => (0.0, 1e12),
        _ => (-1e15, 1e15),
    }
}

/// The most characters in the text under `key`.
pub fn max_length(key: &str) -> usize {
    if key == "notes" { MAX_NOTES } else { 10_000 }
}

/// The most entries in the list under `key`, unless they are numbers.
pub fn max_items(key: &str) -> usize {
    if key == "rounds" { 10_000 } else { 2_000 }
}
