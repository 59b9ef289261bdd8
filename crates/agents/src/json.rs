//! A payload, parsed only as far as it is asked about: most of it is file contents that we never look at.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

/// A JSON value. One that is missing or malformed answers every question with nothing.
#[derive(Debug, Default)]
pub(crate) struct Json<'a> {
    source: &'a str,
    fields: OnceCell<BTreeMap<String, &'a RawValue>>,
}

impl<'a> Json<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, fields: OnceCell::new() }
    }

    pub fn source(&self) -> &'a str {
        self.source
    }

    pub fn exists(&self) -> bool {
        !matches!(self.source, "" | "null")
    }

    pub fn is_true(&self) -> bool {
        self.source == "true"
    }

    /// Whether it is a number other than zero.
    pub fn is_nonzero(&self) -> bool {
        self.source.parse::<i64>().is_ok_and(|number| number != 0)
    }

    /// The value at a path such as `event.type`.
    pub fn get(&self, path: &str) -> Json<'a> {
        let (key, rest) = path.split_once('.').unwrap_or((path, ""));
        let fields = self.fields.get_or_init(|| serde_json::from_str(self.source).unwrap_or_default());
        let value = Json::new(fields.get(key).map_or("", |value| value.get()));
        if rest.is_empty() { value } else { value.get(rest) }
    }

    pub fn has(&self, path: &str) -> bool {
        self.get(path).exists()
    }

    /// The first of these paths that holds something.
    pub fn any(&self, paths: &[&str]) -> Json<'a> {
        let mut values = paths.iter().map(|path| self.get(path));
        values.find(|value| value.exists() && value.source != r#""""#).unwrap_or_default()
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = Json<'a>> + use<'a> {
        let items: Vec<&RawValue> = serde_json::from_str(self.source).unwrap_or_default();
        items.into_iter().map(|item| Json::new(item.get()))
    }

    /// A string that is not empty.
    pub fn string(&self) -> Option<String> {
        // JavaScript that cuts a string in the middle of an emoji leaves half a surrogate pair.
        let mended = || serde_json::from_str(&self.source.replace(r"\ud", r"\u0").replace(r"\uD", r"\u0")).ok();
        let text = self.source.starts_with('"').then(|| serde_json::from_str(self.source).ok().or_else(mended))?;
        text.filter(|text: &String| !text.is_empty())
    }

    /// The string at a path, or an empty one.
    pub fn text(&self, path: &str) -> String {
        self.get(path).string().unwrap_or_default()
    }
}
