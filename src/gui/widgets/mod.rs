//! The pieces from which every page is built.

mod controls;
mod layout;
mod plots;
mod text;
mod track;

pub use controls::{
    choice, duration_slider, field, method_choice, optional_rate_field, parsed_field, primary,
    rate_field, segmented, slider,
};
pub use layout::{banner, card, columns, empty_state, page, scrolled, sidebar};
pub use plots::{Series, histogram, legend, plot, plot_card};
pub use text::{Tone, badge, caption, facts, figure, heading, or_dash, prose, term, title};
pub use track::track;
