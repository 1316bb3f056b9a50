//! What follows a frame that ran past its deadline.

use crate::library::ids::enum_with_ids;

enum_with_ids! {
    /// What a [`Limiter`](crate::Limiter) does when a frame runs past its deadline.
    ///
    /// No policy answers a stall or a suspend with a burst of frames.
    #[derive(Default)]
    "late policy" LatePolicy {
        #[default]
        Repay "repay" "The next frame starts at once and is shorter, so that the average rate holds. Once a frame is a whole period late, the schedule restarts from it."
        Restart "restart" "The next frame starts at once and gets a whole period. The lost time stays lost."
        Skip "skip" "The next frame waits for the next slot of the schedule, as with vsync."
    }
}
