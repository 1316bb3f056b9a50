//! Where in a frame the loop waits.

use crate::library::ids::enum_with_ids;

enum_with_ids! {
    /// Where in a frame the loop waits. It parses from, and prints as, its id.
    ///
    /// ```
    /// use tickscope::Placement;
    ///
    /// assert_eq!("just-in-time".parse(), Ok(Placement::default()));
    /// ```
    #[derive(Default)]
    "placement" Placement {
        AfterPresent "after-present" "Works, presents, then waits. The input is fresh, but presents are as uneven as the work."
        BeforePresent "before-present" "Works, waits, then presents. Presents are even, but the input is a whole frame old."
        #[default]
        JustInTime "just-in-time" "Waits until the work will just fit, works, holds briefly, then presents. Presents are even and the input is fresh."
    }
}
