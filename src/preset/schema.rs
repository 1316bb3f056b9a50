//! The JSON Schema of a preset: generated from the types, with the limits written in. The reader
//! checks files against this same schema.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::document::FORMAT;
use super::{Preset, limits};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let mut schema = schemars::schema_for!(Preset).to_value();
    bound_properties(&mut schema);
    if let Some(types) = schema["$defs"].as_object_mut() {
        types.values_mut().for_each(bound_properties);
    }
    schema["title"] = "Tickscope preset".into();
    schema["properties"]["format"]["const"] = FORMAT.into();
    schema
});

/// The schema that `docs/preset.schema.json` publishes.
pub fn schema() -> &'static Value {
    &SCHEMA
}

fn bound_properties(object: &mut Value) {
    for (key, property) in
        object.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten()
    {
        bound(key, property);
    }
}

fn bound(key: &str, schema: &mut Value) {
    if Shape(schema).is_numeric() {
        let (least, most) = limits::range(key);
        let least = schema["minimum"].as_f64().map_or(least, |of_type| of_type.max(least));
        let number = |n: f64| if n.abs() < 1e18 { json!(n as i64) } else { json!(n) };
        schema["minimum"] = number(least);
        schema["maximum"] = number(most);
    } else if Shape(schema).allows("string") {
        schema["maxLength"] = limits::max_length(key).into();
    } else if let Some(items) = schema.get_mut("items") {
        bound(key, items);
        if !Shape(items).is_numeric() {
            schema["maxItems"] = limits::max_items(key).into();
        }
    }
}

/// What the schema asks of one value.
#[derive(Debug, Clone, Copy)]
pub struct Shape<'a>(&'a Value);

impl Shape<'static> {
    /// The shape of a value that the schema does not know.
    pub const ANY: Self = Self(&Value::Null);

    pub fn document() -> Self {
        Self(schema())
    }

    /// Follows a reference, also one that is optional.
    fn resolved(value: &'static Value) -> Self {
        let reference = value["$ref"].as_str().or(value["anyOf"][0]["$ref"].as_str());
        Self(reference.and_then(|to| schema().pointer(to.trim_start_matches('#'))).unwrap_or(value))
    }

    pub fn property(self, key: &str) -> Option<Self> {
        self.0["properties"].get(key).map(Self::resolved)
    }

    pub fn item(self) -> Self {
        Self::resolved(&self.0["items"])
    }
}

impl<'a> Shape<'a> {
    pub fn keys(self) -> impl Iterator<Item = &'a str> {
        self.0["properties"].as_object().into_iter().flatten().map(|(key, _)| key.as_str())
    }

    pub fn required(self) -> impl Iterator<Item = &'a str> {
        self.0["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    /// Whether leaving `key` out would choose something: a rate or a name, not just nothing.
    pub fn needs_value(self, key: &str) -> bool {
        let default = &self.0["properties"][key]["default"];
        default.is_number()
            || default.as_str().is_some_and(|text| !text.is_empty())
            || self.required().any(|required| required == key)
    }

    /// Its JSON type, other than null. A rate has none, since it may be a number or text.
    pub fn kind(self) -> Option<&'a str> {
        self.0["type"].as_str().or(self.0["type"][0].as_str())
    }

    fn allows(self, kind: &str) -> bool {
        self.kind() == Some(kind)
    }

    pub fn is_numeric(self) -> bool {
        self.allows("number") || self.allows("integer")
    }

    /// A bound such as `minimum` or `maxItems`.
    pub fn limit(self, keyword: &str) -> Option<f64> {
        self.0[keyword].as_f64()
    }
}
