//! Repainting beside a game that is being recorded.

use std::time::Duration;

use eframe::egui::Context;

/// Painting can delay a game's frame. At uneven times, that cannot be mistaken for a periodic stutter.
pub fn repaint_unevenly(ctx: &Context, least: Duration) {
    ctx.request_repaint_after(least.mul_f64(1.0 + 2.0 * fastrand::f64()));
}
