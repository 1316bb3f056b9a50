//! Enums whose variants have ids. Every id that a person chooses, in a flag, a preset or a call from
//! C, is read by the one parser here. `base::text::parse_id` adds the hint for a misspelt one.

use std::fmt;

/// Declares an enum with each variant's id and the sentence that describes it. The first string
/// says what the enum is, for the message of an [`UnknownId`].
///
/// `ALL` is a slice, so that a release of the library may add a variant. An enum of the application
/// is marked `closed`, and its `ALL` is an array.
macro_rules! enum_with_ids {
    (@all closed $($variant:ident)*) => {
        /// Every variant.
        pub const ALL: [Self; Self::IDS.len()] = [$(Self::$variant),*];
    };
    (@all $($variant:ident)*) => {
        /// Every variant, whether or not this system can run it. A release may add more.
        pub const ALL: &[Self] = &[$(Self::$variant),*];
    };
    (@declare [$($closed:ident)?]
        $(#[$attribute:meta])*
        $kind:literal $name:ident { $($(#[$mark:meta])* $variant:ident $id:literal $summary:literal)* }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $id, "`: ", $summary)] $(#[$mark])* $variant,)*
        }

        #[allow(dead_code, reason = "only the application lists and describes some of the enums")]
        impl $name {
            enum_with_ids!(@all $($closed)? $($variant)*);

            pub(crate) const IDS: &[&str] = &[$($id),*];

            #[doc(hidden)]
            pub const fn id(self) -> &'static str {
                match self { $(Self::$variant => $id,)* }
            }

            /// What it does, in a sentence for people. The wording may change.
            pub const fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.id())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::UnknownId;

            fn from_str(id: &str) -> Result<Self, Self::Err> {
                match id.trim() {
                    $($id => Ok(Self::$variant),)*
                    _ => Err($crate::UnknownId { kind: $kind, text: id.to_owned(), known: Self::IDS }),
                }
            }
        }
    };
    ($(#[$attribute:meta])* $kind:literal closed $name:ident $variants:tt) => {
        enum_with_ids!(@declare [closed] $(#[$attribute])* $kind $name $variants);
    };
    ($(#[$attribute:meta])* $kind:literal $name:ident $variants:tt) => {
        enum_with_ids!(@declare [] $(#[$attribute])* $kind $name $variants);
    };
}

pub(crate) use enum_with_ids;

/// The error for text that is not the id of a method, a placement, a spin style or a late policy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownId {
    pub(crate) kind: &'static str,
    pub(crate) text: String,
    pub(crate) known: &'static [&'static str],
}

impl fmt::Display for UnknownId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown {} {:?}; known: {}", self.kind, self.text, self.known.join(", "))
    }
}

impl std::error::Error for UnknownId {}
