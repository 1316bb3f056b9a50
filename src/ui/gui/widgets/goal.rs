//! The choice of a goal.

use eframe::egui::Ui;

use super::controls::{field, segmented};
use crate::machine::ranking::Goal;

const GOALS: [(Goal, &str, &str); 3] = [
    (Goal::Smooth, "Smooth", Goal::Smooth.summary()),
    (Goal::Balanced, "Balanced", Goal::Balanced.summary()),
    (Goal::Battery, "Battery", Goal::Battery.summary()),
];

pub fn goal_field(ui: &mut Ui, goal: &mut Goal) -> bool {
    let tip =
        "What matters most to you. Changing it ranks the methods again, with no new measuring.";
    field(ui, "Goal", tip, |ui| segmented(ui, goal, &GOALS))
}
