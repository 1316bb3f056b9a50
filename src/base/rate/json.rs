//! A rate in JSON: a number where that is exact, and otherwise a string such as `"60000/1001"`.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::library::time::Rate;

#[doc(hidden)]
impl Serialize for Rate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.fraction() {
            (whole, 1) => serializer.serialize_u64(whole),
            _ if self.is_decimal() => serializer.serialize_f64(self.as_f64()),
            _ => serializer.collect_str(self),
        }
    }
}

struct RateVisitor;

impl de::Visitor<'_> for RateVisitor {
    type Value = Rate;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a rate such as 60, 59.94 or \"60000/1001\"")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Rate, E> {
        Rate::try_from(value).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Rate, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Rate, E> {
        self.visit_f64(value as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Rate, E> {
        text.parse().map_err(E::custom)
    }
}

#[doc(hidden)]
impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RateVisitor)
    }
}

#[doc(hidden)]
impl JsonSchema for Rate {
    fn schema_name() -> Cow<'static, str> {
        "Rate".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A rate per second: a number, or a fraction such as \"60000/1001\".",
            "anyOf": [
                { "type": "number", "minimum": 0.001, "maximum": 10_000 },
                { "type": "string", "pattern": "^ *[0-9.]+ *(/ *[0-9]+ *)?$" }
            ]
        })
    }
}
