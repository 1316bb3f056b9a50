//! The window benchmark.

fn main() {}
