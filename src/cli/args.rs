//! Values that several subcommands take.

use crate::limiter::Method;
use crate::text;

/// A method's id. A misspelt one is answered with the nearest.
pub fn method(id: &str) -> Result<Method, String> {
    let known: Vec<&str> = Method::ALL.iter().map(|method| method.id()).collect();
    id.trim().parse().map_err(|_| text::unknown("method", id, &known))
}
