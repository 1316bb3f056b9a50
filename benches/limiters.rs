//! The limiters benchmark.

fn main() {}
