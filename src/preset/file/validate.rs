//! From parsed JSON to a preset: the limits, unknown keys, and numbers as people write them.

use std::sync::LazyLock;

use jsonc_parser::ast::{self, Value as Node};
use jsonc_parser::common::Ranged;
use serde_json::{Map, Number, Value};
use serde_path_to_error::Segment;

use super::error::{Remark, excerpt};
use super::{Preset, limits};
use crate::base::text::nearest;

/// About a screen. More would hide the report that follows them.
const MAX_WARNINGS: usize = 20;

/// What the types ask for. It tells which keys are known, and which of them hold numbers.
static SCHEMA: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(Preset).to_value());

/// The preset in `root`, and a warning for each unknown key.
pub fn to_preset(root: &Node) -> Result<(Preset, Vec<Remark>), Remark> {
    let mut warnings = Vec::new();
    let value = validate(root, &SCHEMA, "", 0, &mut warnings)?;
    let error = match serde_path_to_error::deserialize(value) {
        Ok(preset) => return Ok((preset, warnings)),
        Err(error) => error,
    };
    let node = error.path().iter().fold(root, |node, step| {
        match (node, step) {
            (Node::Object(object), Segment::Map { key }) => object.get(key).map(|at| &at.value),
            (Node::Array(array), Segment::Seq { index }) => array.elements.get(*index),
            _ => None,
        }
        .unwrap_or(node)
    });
    let (field, message) = (error.path().to_string(), error.inner().to_string());
    let mut remark = Remark::new(node.start(), field.trim_matches('.'), &message);
    if let Some(key) = message.strip_prefix("missing field ") {
        remark.cause = format!("{key} is missing");
        let misspelt = warnings.iter().find(|at| at.cause.ends_with(&format!("{key}?")));
        remark.offset = misspelt.map_or(remark.offset, |at| at.offset);
        remark.cause.extend(misspelt.map(|_| "; it may be misspelt on this line"));
    } else if message.starts_with("invalid type: null") {
        "this needs a value, but it is null".clone_into(&mut remark.cause);
    } else if let Some((_, expected)) = message.rsplit_once(", expected ") {
        remark.cause = format!("expected {expected}");
    }
    Err(remark)
}

/// Checks the value of `field` against the limits, and returns it as strict JSON.
fn validate(
    node: &Node,
    schema: &'static Value,
    field: &str,
    depth: usize,
    warnings: &mut Vec<Remark>,
) -> Result<Value, Remark> {
    let refuse = |cause: String| Err(Remark::new(node.start(), field, &cause));
    if depth > limits::MAX_DEPTH {
        return Err(Remark::new(node.start(), "", &limits::too_deep()));
    }
    let reference = schema["$ref"].as_str().or(schema["anyOf"][0]["$ref"].as_str());
    let schema = reference.and_then(|to| SCHEMA.pointer(&to[1..])).unwrap_or(schema);
    let key = field.rsplit('.').next().unwrap_or(field);
    match (node, kind(schema)) {
        (Node::NullKeyword(_), _) => Ok(Value::Null),
        (_, Some("number" | "integer")) | (Node::NumberLit(_), None) => {
            let range = kind(schema).map(|_| limits::range(key));
            number(node, kind(schema) == Some("integer"), range).or_else(refuse)
        }
        (Node::BooleanLit(flag), Some("boolean") | None) => Ok(flag.value.into()),
        (Node::StringLit(text), Some("string") | None) => {
            let (length, most) = (text.value.chars().count(), limits::max_length(key));
            if length > most && kind(schema).is_some() {
                return refuse(format!(
                    "this text has {length} characters, but the limit is {most}"
                ));
            }
            Ok(text.value.as_ref().into())
        }
        (Node::Array(list), Some("array") | None) => {
            let (count, most) = (list.elements.len(), limits::max_items(key));
            if let Some(kind @ ("number" | "integer")) = kind(&schema["items"]) {
                return samples(list, kind == "integer", limits::range(key), field);
            } else if count > most && kind(schema).is_some() {
                return refuse(format!("this list has {count} entries, but the limit is {most}"));
            }
            let entry = |(index, node)| {
                validate(node, &schema["items"], &format!("{field}[{index}]"), depth + 1, warnings)
            };
            list.elements.iter().enumerate().map(entry).collect()
        }
        (Node::Object(object), Some("object") | None) => {
            properties(object, schema, field, depth, warnings).map(Value::Object)
        }
        (_, Some("string")) => refuse("expected text in quotation marks".to_owned()),
        (_, Some("boolean")) => refuse("expected true or false".to_owned()),
        (_, Some("array")) => refuse("expected a list in [ ]".to_owned()),
        (_, Some(_)) => refuse("expected an object in { }".to_owned()),
    }
}

fn properties(
    object: &ast::Object,
    schema: &'static Value,
    field: &str,
    depth: usize,
    warnings: &mut Vec<Remark>,
) -> Result<Map<String, Value>, Remark> {
    let (known, mut values) = (schema["properties"].as_object(), Map::new());
    for property in &object.properties {
        let key = property.name.as_str();
        let inner = format!("{field}{}{}", if field.is_empty() { "" } else { "." }, excerpt(key));
        if let Some(known) = known.filter(|known| !known.contains_key(key) && key != "$schema")
            && warnings.len() < MAX_WARNINGS
        {
            let cause = format!("unknown key `{}` is kept but not used", excerpt(key));
            // A later release's key is in every row of a list, and worth one warning.
            if !warnings.iter().any(|earlier| earlier.cause.starts_with(&cause)) {
                let absent = known.keys().map(String::as_str).filter(|k| object.get(k).is_none());
                let hint = nearest(key, absent).map(|near| format!("; did you mean `{near}`?"));
                let cause = cause + &hint.unwrap_or_default();
                warnings.push(Remark::new(property.start(), field, &cause));
            }
        }
        let value =
            validate(&property.value, &schema["properties"][key], &inner, depth + 1, warnings)?;
        if values.insert(key.to_owned(), value).is_some() {
            return Err(Remark::new(property.start(), &inner, "this key is given twice; keep one"));
        }
    }
    // Other programs write null for what they leave out. That must not choose a rate or a name.
    values.retain(|key, value| {
        let Some(wanted) = known.and_then(|known| known.get(key)) else { return true };
        let default = &wanted["default"];
        !value.is_null() || default.is_number() || default.as_str().is_some_and(|s| !s.is_empty())
    });
    Ok(values)
}

/// The JSON type that a schema asks for. A rate has none, since it may be a number or text.
fn kind(schema: &Value) -> Option<&str> {
    schema["type"].as_str().or(schema["type"][0].as_str())
}

fn samples(
    list: &ast::Array,
    whole: bool,
    range: (f64, f64),
    field: &str,
) -> Result<Value, Remark> {
    let mut values = Vec::with_capacity(list.elements.len());
    for (index, node) in list.elements.iter().enumerate() {
        let refuse =
            |cause: String| Remark::new(node.start(), &format!("{field}[{index}]"), &cause);
        values.push(number(node, whole, Some(range)).map_err(refuse)?);
    }
    if values.iter().filter_map(Value::as_f64).map(f64::abs).sum::<f64>() > limits::MAX_TOTAL_NS {
        return Err(Remark::new(
            list.start(),
            field,
            "the samples add up to more than three years",
        ));
    }
    Ok(values.into())
}

/// A number, which may stand in quotation marks. A `whole` one may end in `.0`.
fn number(node: &Node, whole: bool, range: Option<(f64, f64)>) -> Result<Value, String> {
    let digits = match node {
        Node::NumberLit(number) => number.value,
        Node::StringLit(text) => text.value.trim(),
        _ => return Err("expected a number".to_owned()),
    };
    // An integer keeps every digit, which a float might not.
    let exact = digits
        .parse::<i64>()
        .map(Number::from)
        .or_else(|_| digits.parse::<u64>().map(Number::from));
    let number = exact.ok().or_else(|| Number::from_f64(digits.parse().ok()?));
    let Some((value, number)) = number.and_then(|number| Some((number.as_f64()?, number))) else {
        return Err(format!("`{}` is not a finite decimal number", excerpt(digits)));
    };
    match range {
        Some((least, most)) if !(least..=most).contains(&value) => {
            Err(format!("{} is out of range: it must be from {least} to {most}", excerpt(digits)))
        }
        _ if !whole || !number.is_f64() => Ok(number.into()),
        _ if value.fract() == 0.0 => Ok((value as i64).into()),
        _ => Err(format!("expected a whole number, found {}", excerpt(digits))),
    }
}
