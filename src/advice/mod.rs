//! Recommendations and findings: pure functions of measurements.

pub mod capture;
mod record;
pub mod systems;

pub use record::{
    DisplayAdvice, Finding, HybridAdvice, PresentAdvice, Recommendation, TimestepAdvice,
};
