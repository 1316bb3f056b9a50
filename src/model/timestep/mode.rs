//! The list of timestep modes.

use crate::library::ids::enum_with_ids;

enum_with_ids! {
    /// A way of advancing a game.
    #[derive(PartialOrd, Ord)]
    "timestep" closed Mode {
        PerFrame "per-frame" "Moves the game by a fixed amount in each frame. So the frame rate sets its speed."
        Delta "delta" "Takes one logic step in each frame, as long as the last frame lasted."
        Fixed "fixed" "Takes logic steps of a fixed length, and shows the newest one."
        FixedSingle "fixed-single" "Takes at most one fixed step in each frame. So slow frames slow the game down."
        Interpolated "interpolated" "Shows a blend of the last two fixed steps. It is smooth, but one step behind."
        Extrapolated "extrapolated" "Guesses ahead from the last fixed step. It is not behind, but the guess can be wrong."
        DisplayLocked "display-locked" "Takes a whole number of steps for each refresh of the display. The length of a step depends on the display."
        Threaded "threaded" "Takes fixed steps on a second thread, and shows a blend of the last two."
        Predictive "predictive" "Takes fixed steps ahead of time, and shows the moment at which the frame will be seen."
    }
}
