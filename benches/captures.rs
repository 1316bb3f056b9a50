//! The captures benchmark.

fn main() {}
