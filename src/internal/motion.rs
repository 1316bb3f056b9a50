//! What tests and benchmarks of motion use.
