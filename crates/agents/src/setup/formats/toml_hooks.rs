//! Our entries in an agent's TOML settings, where the hooks are one list of tables.

use std::ops::Range;

use codogotchi_files::json::JsonError;
use codogotchi_specs::spec::COMMAND_KEYS;
use serde_json::{Map, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{
    Entry, comma_after, event_arguments, line_start, newline, replaced, syntax_error, without_line_break,
    without_line_of,
};
use crate::setup::command::is_ours;

/// The list of hooks, and where it is written.
struct HookList {
    /// Of `[...]`, if the list is written so and not as `[[key]]` tables.
    inline: Option<Range<usize>>,
    items: Vec<Item>,
}

struct Item {
    handler: Value,
    /// Of its header, or of all of an inline table.
    span: Range<usize>,
    /// Of each `key = value`, in the file's order.
    members: Vec<Range<usize>>,
}

fn parse(text: &str) -> Result<DeTable<'_>, JsonError> {
    let fault = |error: toml::de::Error| syntax_error(text, error.span().map_or(0, |span| span.start), error.message());
    DeTable::parse(text).map(Spanned::into_inner).map_err(fault)
}

fn table_to_json(table: &DeTable) -> Value {
    table.iter().map(|(key, value)| (key.get_ref().to_string(), to_json(value.get_ref()))).collect::<Map<_, _>>().into()
}

fn to_json(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok().into(),
        DeValue::Float(number) => number.as_str().parse::<f64>().ok().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(time) => time.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| to_json(item.get_ref())).collect(),
        DeValue::Table(table) => table_to_json(table),
    }
}

fn read_list(text: &str, key: &str) -> Result<HookList, JsonError> {
    let root = parse(text)?;
    let Some((name, list)) = root.iter().find(|(name, _)| name.get_ref() == key) else {
        return Ok(HookList { inline: None, items: Vec::new() });
    };
    let DeValue::Array(items) = list.get_ref() else {
        return Err(syntax_error(text, name.span().start, &format!("{key:?} must be a list of tables")));
    };
    let item = |item: &Spanned<DeValue>| {
        let members = item.get_ref().as_table().into_iter().flatten();
        let mut members: Vec<_> = members.map(|(name, value)| name.span().start..value.span().end).collect();
        members.sort_by_key(|member| member.start);
        Item { handler: to_json(item.get_ref()), span: item.span(), members }
    };
    let is_inline = text[name.span().end..].trim_start().starts_with('=');
    Ok(HookList { inline: is_inline.then(|| list.span()), items: items.iter().map(item).collect() })
}

/// `None` if the handler is not ours.
fn event_of(handler: &Value) -> Option<&str> {
    let is_our_handler = COMMAND_KEYS.into_iter().filter_map(|key| handler[key].as_str()).any(is_ours);
    event_arguments(handler).find(|_| is_our_handler)?.split([' ', ';']).next()
}

pub(super) fn contents(text: &str) -> Result<Value, JsonError> {
    Ok(table_to_json(&parse(text)?))
}

pub(super) fn installed(text: &str, key: &str) -> Result<Vec<(String, Value)>, JsonError> {
    parse(text)?;
    // A key of the wrong type holds nothing of ours.
    let items = read_list(text, key).map(|list| list.items).unwrap_or_default();
    Ok(items.into_iter().filter_map(|item| Some((event_of(&item.handler)?.to_owned(), item.handler))).collect())
}

/// Leaves exactly these entries of ours in the file.
pub(super) fn install(before: &str, key: &str, entries: &[Entry]) -> Result<String, JsonError> {
    if entries.is_empty() && installed(before, key)?.is_empty() {
        return Ok(before.to_owned());
    }
    let others = others_in(before, key)?;
    let mut text = before.to_owned();
    loop {
        let list = read_list(&text, key)?;
        let is_unwanted = |&index: &usize| {
            let handler = &list.items[index].handler;
            let is_repeat = list.items[..index].iter().any(|earlier| earlier.handler == *handler);
            event_of(handler).is_some() && (is_repeat || entries.iter().all(|entry| entry.handler != *handler))
        };
        let Some(index) = (0..list.items.len()).rfind(is_unwanted) else { break };
        let Some(shorter) = without(&text, &list, index).filter(|text| others_in(text, key).as_ref() == Ok(&others))
        else {
            let message = "this hook of ours has been added to; remove it by hand";
            return Err(syntax_error(&text, list.items[index].span.start, message));
        };
        text = shorter;
    }
    for entry in entries {
        let list = read_list(&text, key)?;
        if list.items.iter().all(|item| item.handler != entry.handler) {
            text = appended(&text, key, &list, &entry.handler);
        }
    }
    parse(&text)?;
    Ok(text)
}

/// All in the file that is not ours.
fn others_in(text: &str, key: &str) -> Result<Value, JsonError> {
    let mut all = contents(text)?;
    let mut hooks = all[key].as_array().cloned().unwrap_or_default();
    hooks.retain(|handler| event_of(handler).is_none());
    all[key] = hooks.into();
    Ok(all)
}

fn appended(text: &str, key: &str, list: &HookList, handler: &Value) -> String {
    // JSON's strings, numbers and flags are TOML's too, but for one control character.
    let member = |(name, value): (&String, &Value)| format!("{name} = {value}").replace('\u{7F}', r"\u007F");
    let members: Vec<_> = handler.as_object().into_iter().flatten().map(member).collect();
    if let Some(brackets) = &list.inline {
        let (offset, comma) = list.items.last().map_or((brackets.start + 1, ""), |last| (last.span.end, ", "));
        return replaced(text, offset..offset, &format!("{comma}{{ {} }}", members.join(", ")));
    }
    let newline = newline(text);
    let table = format!("[[{key}]]{newline}{}", members.join(newline));
    match text.chars().last() {
        None => format!("{table}{newline}"),
        Some('\n') => format!("{text}{newline}{table}{newline}"),
        Some(_) => format!("{text}{newline}{newline}{table}"),
    }
}

/// The text without one item: exactly as it was before, if that item was appended. Comments stay.
///
/// `None` if the item has a table of its own inside it.
fn without(text: &str, list: &HookList, index: usize) -> Option<String> {
    let item = &list.items[index];
    if list.inline.is_some() {
        let previous_end = index.checked_sub(1).map(|previous| list.items[previous].span.end);
        if let Some(end) = previous_end.filter(|&end| text[end..item.span.start].trim() == ",") {
            return Some(replaced(text, end..item.span.end, ""));
        }
        let comma = comma_after(text, item.span.end).map_or(0..0, |comma| comma..comma + 1);
        return Some(replaced(&replaced(text, comma, ""), item.span.clone(), ""));
    }
    if item.handler.as_object()?.values().any(|value| value.is_object() || value[0].is_object()) {
        return None;
    }
    let header_end = item.span.start + text[item.span.start..].find("]]")? + 2;
    let mut shorter = text.to_owned();
    for member in item.members.iter().rev() {
        shorter = without_line_of(&shorter, member.clone());
    }
    let above = without_line_break(&text[..line_start(text, item.span.start)]);
    let has_empty_line_above = line_start(text, item.span.start) > 0 && (above.is_empty() || above.ends_with('\n'));
    let start = if has_empty_line_above { above.len() } else { item.span.start };
    Some(without_line_of(&shorter, start..header_end))
}

#[cfg(test)]
mod tests;
