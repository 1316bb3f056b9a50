//! What only the application does with a rate: store it, and round it as people say it.

mod json;
mod nearly;
