//! What tests and benchmarks of captures use.
