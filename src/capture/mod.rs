//! Reading real games' frame-time captures.
