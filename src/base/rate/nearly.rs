//! Rates as people mean them.

use crate::library::time::Rate;

impl Rate {
    /// To three decimals, as it is said: 60000/1001 is 59.94.
    pub(crate) fn rounded(self) -> f64 {
        (self.as_f64() * 1e3).round() / 1e3
    }

    /// Exactly one `parts`th of it. Where that is no rate, it stays as it is.
    pub(crate) fn divided(self, parts: u64) -> Self {
        let (above, below) = self.fraction();
        Self::new(above, below.saturating_mul(parts)).unwrap_or(self)
    }

    /// Whether the two are said alike. 59.94 and 60000/1001 differ by a frame in five hours.
    pub(crate) fn is_nearly(self, other: Self) -> bool {
        (self.rounded() - other.rounded()).abs() < 1e-6
    }
}
