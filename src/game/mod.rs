//! What a real game did.
//!
//! Start at `verdict`, which judges the frames that `capture` has read from a file. `record` starts
//! a game and writes such a file, and `causes` explains each hitch in it.

pub mod capture;
pub mod causes;
pub mod picture;
pub mod record;
pub mod result;
pub mod verdict;
