//! Writes `pet.json`, laid out for people: a line for each key, and lists on one line.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value};

use crate::ArtError;

pub fn write(names: &Path, ours: Value) -> Result<Vec<u8>, ArtError> {
    let text = fs::read(names).map_err(ArtError::io(names))?;
    let mut manifest: Map<String, Value> =
        serde_json::from_slice(&text).map_err(|cause| ArtError::Json { path: names.to_owned(), cause })?;
    manifest.insert("codogotchi".to_owned(), ours);
    Ok((laid_out(&manifest.into(), "") + "\n").into_bytes())
}

fn laid_out(value: &Value, indent: &str) -> String {
    match value {
        Value::Object(object) if !object.is_empty() => {
            let inner = format!("{indent}  ");
            let line = |(key, value): (&String, &Value)| {
                format!("{inner}{}: {}", Value::from(key.as_str()), laid_out(value, &inner))
            };
            format!("{{\n{}\n{indent}}}", object.iter().map(line).collect::<Vec<_>>().join(",\n"))
        }
        Value::Array(list) => format!("[{}]", list.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")),
        _ => value.to_string(),
    }
}
