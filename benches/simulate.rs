//! The simulate benchmark.

fn main() {}
