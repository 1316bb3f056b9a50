//! Enums whose variants have ids. The application's enums use strum, which the library may not link.

use std::fmt;

/// Declares an enum with each variant's id and the sentence that describes it. The first string
/// says what the enum is, for the message of an [`UnknownId`].
macro_rules! enum_with_ids {
    (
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
            /// Every variant, whether or not this system can run it. A release may add more.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) const fn id(self) -> &'static str {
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
                match id {
                    $($id => Ok(Self::$variant),)*
                    _ => Err($crate::UnknownId { kind: $kind, text: id.to_owned() }),
                }
            }
        }
    };
}

pub(crate) use enum_with_ids;

/// The error for text that is not the id of a method, a placement or a spin style.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownId {
    pub(crate) kind: &'static str,
    pub(crate) text: String,
}

impl fmt::Display for UnknownId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown {} {:?}", self.kind, self.text)
    }
}

impl std::error::Error for UnknownId {}
