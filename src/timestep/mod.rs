//! Ways of advancing a game: pure functions of the times they are given.

/// Turns frame times into fixed logic steps and a blend weight.
#[derive(Debug)]
#[non_exhaustive]
pub struct FixedTimestep;
