//! A payload, parsed only as far as it is asked about: most of it is file contents that we never look at.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

/// A JSON value. One that is missing or malformed answers every question with nothing.
#[derive(Debug, Default)]
pub(crate) struct Json<'a> {
    source: &'a str,
    /// The source is a string's own text, with no quotes or escapes.
    is_plain_text: bool,
    fields: OnceCell<BTreeMap<String, &'a RawValue>>,
}

impl<'a> Json<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, is_plain_text: false, fields: OnceCell::new() }
    }

    /// A string that did not come as JSON.
    pub fn from_text(text: &'a str) -> Self {
        Self { is_plain_text: true, ..Self::new(text) }
    }

    /// The same value with a shorter lifetime. Because of the cache, the compiler cannot shorten it by itself.
    pub fn reborrow<'b>(&self) -> Json<'b>
    where
        'a: 'b,
    {
        Json { source: self.source, is_plain_text: self.is_plain_text, fields: OnceCell::new() }
    }

    pub fn source(&self) -> &'a str {
        self.source
    }

    pub fn exists(&self) -> bool {
        !matches!(self.source, "" | "null")
    }

    /// Whether it exists and is not an empty string.
    pub fn is_set(&self) -> bool {
        self.exists() && self.source != r#""""#
    }

    /// Whether it is a number other than zero.
    pub fn is_nonzero(&self) -> bool {
        self.source.parse::<i64>().is_ok_and(|number| number != 0)
    }

    /// A whole number that is not negative.
    pub fn count(&self) -> Option<u64> {
        self.source.parse().ok()
    }

    pub fn is_true(&self) -> bool {
        self.source == "true"
    }

    /// A time in RFC 3339, or in Unix milliseconds.
    pub fn time(&self) -> Option<Timestamp> {
        match self.source.parse::<f64>() {
            Ok(milliseconds) => Timestamp::from_millisecond(milliseconds as i64).ok(),
            Err(_) => self.string()?.parse().ok(),
        }
    }

    /// The value at a path such as `event.type`.
    pub fn get(&self, path: &str) -> Json<'a> {
        let (key, rest) = path.split_once('.').unwrap_or((path, ""));
        let value = Json::new(self.fields().get(key).map_or("", |value| value.get()));
        if rest.is_empty() { value } else { value.get(rest) }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.fields().keys().map(String::as_str)
    }

    /// The first of these paths that holds something.
    pub fn first_set(&self, paths: &[&str]) -> Json<'a> {
        paths.iter().map(|path| self.get(path)).find(Json::is_set).unwrap_or_default()
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = Json<'a>> + use<'a> {
        let items: Vec<&RawValue> = self.parse_if_it_starts_with('[');
        items.into_iter().map(|item| Json::new(item.get()))
    }

    /// A string that is not empty.
    pub fn string(&self) -> Option<String> {
        let text: String = if self.is_plain_text {
            self.source.to_owned()
        } else if self.source.starts_with('"') {
            // JavaScript that cuts a string in the middle of an emoji leaves half a surrogate pair.
            let mended = || serde_json::from_str(&self.source.replace(r"\ud", r"\u0").replace(r"\uD", r"\u0")).ok();
            serde_json::from_str(self.source).ok().or_else(mended)?
        } else {
            return None;
        };
        (!text.is_empty()).then_some(text)
    }

    /// The string at a path, or an empty one.
    pub fn text(&self, path: &str) -> String {
        self.get(path).string().unwrap_or_default()
    }

    fn fields(&self) -> &BTreeMap<String, &'a RawValue> {
        self.fields.get_or_init(|| self.parse_if_it_starts_with('{'))
    }

    /// A process's first failed parse asks the processor for its features, which is slow in a virtual machine.
    fn parse_if_it_starts_with<T: Deserialize<'a> + Default>(&self, bracket: char) -> T {
        if !self.source.trim_start().starts_with(bracket) {
            return T::default();
        }
        serde_json::from_str(self.source).unwrap_or_default()
    }
}

impl From<bool> for Json<'_> {
    fn from(flag: bool) -> Self {
        Self::new(if flag { "true" } else { "false" })
    }
}
