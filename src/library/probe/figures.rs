//! Structs of whole numbers that are added up, subtracted and stored together.

/// Declares such a struct. Its fields keep their order in `NAMES` and in its array.
macro_rules! figures {
    ($(#[$attribute:meta])* $name:ident { $($(#[$mark:meta])* $field:ident,)* }) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
        pub struct $name {
            $($(#[$mark])* pub $field: i64,)*
        }

        #[allow(dead_code, reason = "each struct needs only some of these")]
        impl $name {
            pub const NAMES: &[&str] = &[$(stringify!($field)),*];
            pub const COUNT: usize = Self::NAMES.len();

            pub fn to_array(self) -> [i64; Self::COUNT] {
                [$(self.$field),*]
            }

            pub fn from_array([$($field),*]: [i64; Self::COUNT]) -> Self {
                Self { $($field),* }
            }

            pub fn since(self, earlier: Self) -> Self {
                Self { $($field: self.$field.wrapping_sub(earlier.$field)),* }
            }
        }
    };
}

pub(crate) use figures;
