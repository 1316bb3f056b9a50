//! The pieces from which every page is built.

mod controls;
mod goal;
mod layout;
mod plots;
mod text;
mod track;

pub use controls::{
    choice, confirm, duration_slider, field, method_choice, optional_rate_field, padded,
    parsed_field, placement_field, primary, rate_field, segmented, slider,
};
pub use goal::goal_field;
pub use layout::{banner, card, columns, empty_state, fold, header, page, scrolled, sidebar};
pub use plots::{Series, histogram, histogram_key, legend, plot, plot_card, save_picture, swatch};
pub use text::{
    Tone, badge, caption, facts, figure, heading, or_dash, prose, shortened, term, title,
};
pub use track::{timestep_colour, track};
