//! What differs between presets and captures.
