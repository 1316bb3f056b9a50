//! The verdict on a game's frames. Start at `Outcome`, the one result of a capture.
//!
//! `Judgement` takes these steps, each once: `play` and the parts left out, `hitches` and the
//! ordinary frames' `rhythm`, the `limit` of the rate, the causes in `diagnosis`, and one
//! `next_step`. `change` says whether one run of frames is smoother than another.

mod analysis;
mod catch_up;
mod change;
mod diagnosis;
mod display;
mod evidence;
mod heat;
mod hitches;
mod judgement;
mod lengths;
mod limit;
mod next_step;
mod outcome;
mod patterns;
mod periodic;
mod picture;
mod play;
mod rate;
mod refresh;
mod rhythm;
mod summary;
mod timers;
mod trend;
mod trials;
mod two_lengths;
mod wait_words;
mod waits;
mod words;

pub use analysis::Analysis;
pub use change::{Difference, Smoothness, Steadiness};
pub use hitches::{Hitch, POOR_LOSS};
pub use judgement::{Judgement, Verdict};
use lengths::{USUAL_RATES, is_near, mean_near, usual_rate};
pub use next_step::{NextStep, Step};
pub use outcome::Outcome;
pub use rate::RATE_TOLERANCE;
pub use summary::CaptureSummary;
pub use trials::Trials;
pub use waits::Waits;
