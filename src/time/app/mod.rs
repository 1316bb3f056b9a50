//! Times as only the application needs them: as text, as JSON, and rounded as people say them.

mod duration;
mod nearly;
mod rate_json;

pub use duration::{format_duration, parse_duration, parse_seconds};
