//! What tests and benchmarks of presets use.
