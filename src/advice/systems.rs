//! Findings that only Windows or macOS can give rise to.

use super::Finding;
use crate::measure::{Host, Measurements};

pub fn findings(_host: &Host, _measurements: &Measurements) -> Vec<Finding> {
    Vec::new()
}
