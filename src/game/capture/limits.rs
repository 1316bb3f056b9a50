//! How large a capture may be.

/// The largest file, as it is on disk.
pub const MAX_BYTES: u64 = 8 << 30;
/// The most rows, in all streams together.
pub const MAX_ROWS: usize = 20_000_000;
pub const MAX_STREAMS: usize = 10_000;
/// The longest row of a table.
pub const MAX_LINE: u64 = 1 << 20;

pub fn too_many_rows() -> String {
    format!("a capture may have at most {} million rows; cut it down", MAX_ROWS / 1_000_000)
}

pub fn too_many_streams() -> String {
    format!("a capture may have at most {MAX_STREAMS} streams")
}
