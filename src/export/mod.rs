//! Settings, code and reports made from a preset.
