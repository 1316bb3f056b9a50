//! The choice of a goal.

use eframe::egui::Ui;

use super::controls::{field, segmented};
use crate::machine::ranking::Goal;

const GOALS: [(Goal, &str, &str); 3] = [
    (
        Goal::Smooth,
        "Smooth",
        "The steadiest frames, even at some cost in CPU: 95% of them within 50 µs.",
    ),
    (
        Goal::Balanced,
        "Balanced",
        "Steady enough that nobody could tell, for little CPU: 90% within 250 µs.",
    ),
    (Goal::Battery, "Battery", "The least CPU that still holds the rate: 90% within 1 ms."),
];

pub fn goal_field(ui: &mut Ui, goal: &mut Goal) -> bool {
    let tip =
        "What matters most to you. Changing it ranks the methods again, with no new measuring.";
    field(ui, "Goal", tip, |ui| segmented(ui, goal, &GOALS))
}
