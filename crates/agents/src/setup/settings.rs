//! Adds, finds and removes our entries in an agent's JSON settings: text in, text out.

use codogotchi_files::json::{JsonError, check_depth};
use codogotchi_specs::spec::{COMMAND_KEYS, Version};
use jsonc_parser::ast::Value as Node;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::{Value, json};

use super::command::{ANSWERING_ARGUMENTS, is_ours};
use super::splice::{Container, newline, span};

/// How a file holds its hooks: `{"<key>": {"<event>": [...]}}`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layout {
    pub key: &'static str,
    /// It needs `"version": 1` at the top.
    pub versioned: bool,
    /// The agent reads a file with comments.
    pub comments: bool,
}

/// Our handler for one event.
#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub event: &'static str,
    pub handler: Value,
    /// It goes inside `{"hooks": [...]}`.
    pub grouped: bool,
    pub matcher: Option<&'static str>,
    /// The agent's first version that knows the event.
    pub since: Option<Version>,
    /// It is the event's second entry, which waits for an answer from the pet.
    pub answers: bool,
}

/// Whether a handler of ours is the one that waits for an answer.
pub(super) fn answers(handler: &Value) -> bool {
    let is_answering = |command: &str| {
        command.rsplit_once(" --event ").is_some_and(|(_, arguments)| arguments.contains(ANSWERING_ARGUMENTS))
    };
    COMMAND_KEYS.into_iter().filter_map(|key| handler[key].as_str()).any(is_answering)
}

impl Entry {
    fn slot(&self) -> (&str, bool) {
        (self.event, self.answers)
    }

    fn item(&self) -> Value {
        match (self.grouped, self.matcher) {
            (false, _) => self.handler.clone(),
            (true, None) => json!({"hooks": [self.handler]}),
            (true, Some(matcher)) => json!({"matcher": matcher, "hooks": [self.handler]}),
        }
    }
}

/// A handler of ours that is in the file.
struct Found<'a> {
    event: String,
    handler: Value,
    position: ListItem<'a>,
    /// What to remove with it: its group, unless that holds someone else's handler too.
    removable: ListItem<'a>,
}

impl Found<'_> {
    /// The file is to have one handler of ours for each of these.
    fn slot(&self) -> (&str, bool) {
        (&self.event, answers(&self.handler))
    }
}

struct ListItem<'a> {
    list: Container<'a>,
    index: usize,
}

fn parse(text: &str, comments: bool) -> Result<Option<Node<'_>>, JsonError> {
    let strict = ParseOptions {
        allow_comments: comments,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    check_depth(text)?;
    Ok(jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &strict)?.value)
}

fn root(text: &str) -> Result<Node<'_>, JsonError> {
    parse(text, true)?.filter(|node| node.as_object().is_some()).ok_or(JsonError::NotAnObject)
}

/// A key's index and value. Of two with one name the last counts, as it does for the agents.
fn member<'n, 'a>(node: &'n Node<'a>, key: &str) -> Option<(usize, &'n Node<'a>)> {
    let mut properties = node.as_object()?.properties.iter().enumerate();
    properties.rfind(|(_, property)| property.name.as_str() == key).map(|(index, property)| (index, &property.value))
}

fn node_at<'n, 'a>(root: &'n Node<'a>, path: &[&str]) -> Option<&'n Node<'a>> {
    path.iter().try_fold(root, |node, key| Some(member(node, key)?.1))
}

fn elements<'n, 'a>(node: &'n Node<'a>) -> impl Iterator<Item = (usize, &'n Node<'a>)> {
    node.as_array().into_iter().flat_map(|array| array.elements.iter().enumerate())
}

fn wrong_type(text: &str, node: &Node, key: &str, wanted: &str) -> JsonError {
    let before = &text[..span(node).start];
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    JsonError::Syntax { line: before.matches('\n').count() + 1, column, message: format!("{key:?} must be {wanted}") }
}

/// A file that holds no value yet, with an empty object added.
fn with_root_object(text: &str) -> Result<String, JsonError> {
    if parse(text, true)?.is_some() {
        return Ok(text.to_owned());
    }
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { newline(text) };
    Ok(format!("{text}{gap}{{}}{}", newline(text)))
}

fn find<'a>(text: &'a str, layout: Layout) -> Result<Vec<Found<'a>>, JsonError> {
    let root = root(text)?;
    let ours = |handler: &Node| {
        let command =
            |key| node_at(handler, &[key]).and_then(Node::as_string_lit).is_some_and(|text| is_ours(&text.value));
        COMMAND_KEYS.into_iter().any(command)
    };
    let mut found = Vec::new();
    let events =
        node_at(&root, &[layout.key]).and_then(Node::as_object).into_iter().flat_map(|events| &events.properties);
    for event in events {
        for (index, item) in elements(&event.value) {
            let outer = || ListItem { list: Container::new(text, &event.value), index };
            let mut add = |handler: &Node, position, removable| {
                let event = event.name.as_str().to_owned();
                found.push(Found { event, handler: handler.clone().into(), position, removable });
            };
            if let Some(group) = node_at(item, &["hooks"]) {
                for (index, handler) in elements(group).filter(|(_, handler)| ours(handler)) {
                    let inner = || ListItem { list: Container::new(text, group), index };
                    add(handler, inner(), if elements(group).count() == 1 { outer() } else { inner() });
                }
            } else if ours(item) {
                add(item, outer(), outer());
            }
        }
    }
    Ok(found)
}

/// The file's contents, if the agent can read them.
pub(super) fn contents(text: &str, layout: Layout) -> Result<Value, JsonError> {
    Ok(parse(text, layout.comments)?.map_or(Value::Null, Value::from))
}

/// Our handlers in the file, each with its event.
pub(super) fn installed(text: &str, layout: Layout) -> Result<Vec<(String, Value)>, JsonError> {
    Ok(find(&with_root_object(text)?, layout)?.into_iter().map(|found| (found.event, found.handler)).collect())
}

/// Leaves exactly these entries of ours in the file. One that is there keeps its position, which Codex's trust needs.
pub(super) fn install(
    text: &str,
    layout: Layout,
    entries: &[Entry],
    original: Option<&str>,
) -> Result<String, JsonError> {
    parse(text, layout.comments)?;
    let mut text = with_root_object(text)?;
    let top = root(&text)?;
    if layout.versioned && member(&top, "version").is_none() {
        text = Container::new(&text, &top).appended(Some("version"), &json!(1));
    }
    for entry in entries {
        text = put(&text, layout, entry)?;
    }
    remove(text, layout, original, |found| {
        (0..found.len()).find(|&index| {
            let slot = found[index].slot();
            let is_unwanted = entries.iter().all(|entry| entry.slot() != slot);
            is_unwanted || found[..index].iter().any(|earlier| earlier.slot() == slot)
        })
    })
}

/// Adds or removes the entry that answers, and no other. It goes only where our hooks have its event already.
pub(super) fn set_answering_entry(
    text: &str,
    layout: Layout,
    entry: Option<&Entry>,
    original: Option<&str>,
) -> Result<String, JsonError> {
    parse(text, layout.comments)?;
    let found = find(text, layout)?;
    match entry.filter(|entry| found.iter().any(|found| found.slot() == (entry.event, false))) {
        Some(entry) => put(text, layout, entry),
        None => remove(text.to_owned(), layout, original, |found| found.iter().position(|it| answers(&it.handler))),
    }
}

fn put(text: &str, layout: Layout, entry: &Entry) -> Result<String, JsonError> {
    if let Some(found) = find(text, layout)?.iter().find(|found| found.slot() == entry.slot()) {
        let ListItem { list, index } = &found.position;
        return Ok(if found.handler == entry.handler {
            text.to_owned()
        } else {
            list.with_item(*index, &entry.handler)
        });
    }
    let root = root(text)?;
    let append = |node, key, value| Ok(Container::new(text, node).appended(key, &value));
    match node_at(&root, &[layout.key]) {
        None => append(&root, Some(layout.key), json!({entry.event: [entry.item()]})),
        Some(events @ Node::Object(_)) => match node_at(events, &[entry.event]) {
            None => append(events, Some(entry.event), json!([entry.item()])),
            Some(list @ Node::Array(_)) => append(list, None, entry.item()),
            Some(other) => Err(wrong_type(text, other, entry.event, "a list")),
        },
        Some(other) => Err(wrong_type(text, other, layout.key, "an object")),
    }
}

/// Takes out our entries, and what was added only to hold them.
///
/// `original` is the file before the first install. It says which empty lists and objects are the user's.
pub(super) fn uninstall(text: &str, layout: Layout, original: Option<&str>) -> Result<String, JsonError> {
    if installed(text, layout)?.is_empty() {
        return Ok(text.to_owned());
    }
    let original_text = original.and_then(|original| with_root_object(original).ok());
    let before = original_text.as_deref().and_then(|original_text| root(original_text).ok());
    let mut text = remove(text.to_owned(), layout, original, |found| found.len().checked_sub(1))?;
    let top = root(&text)?;
    // It stays if hooks that came after ours may need it.
    let hooks = |root| node_at(root, &[layout.key]).map(|hooks| Value::from(hooks.clone()));
    let added_version =
        before.as_ref().is_some_and(|old| member(old, "version").is_none() && hooks(old) == hooks(&top));
    if let Some((index, _)) = member(&top, "version").filter(|_| layout.versioned && added_version) {
        text = Container::new(&text, &top).without(index);
    }
    text = restore_if_empty(&text, &[], original)?;
    Ok(original.filter(|_| original_text.as_ref() == Some(&text)).map_or(text, str::to_owned))
}

/// Removes the handler that `choose` picks, until it picks none.
fn remove(
    mut text: String,
    layout: Layout,
    original: Option<&str>,
    choose: impl Fn(&[Found]) -> Option<usize>,
) -> Result<String, JsonError> {
    loop {
        let found = find(&text, layout)?;
        let Some(chosen) = choose(&found) else { return Ok(text) };
        let Found { event, removable: ListItem { list, index }, .. } = &found[chosen];
        let shorter = restore_if_empty(&list.without(*index), &[layout.key, event], original)?;
        text = restore_if_empty(&shorter, &[layout.key], original)?;
    }
}

/// If the container at this path is empty, makes it what it was: absent, or spelled as the user had it.
fn restore_if_empty(text: &str, path: &[&str], original: Option<&str>) -> Result<String, JsonError> {
    let top = root(text)?;
    let Some(now) = node_at(&top, path).map(|node| Container::new(text, node)).filter(Container::is_empty) else {
        return Ok(text.to_owned());
    };
    let original_text =
        original.and_then(|original| with_root_object(original).ok()).unwrap_or_else(|| "{}".to_owned());
    let old_top = root(&original_text).ok();
    let same_kind = |old: &Container| old.source().get(..1) == now.source().get(..1);
    let old = old_top
        .as_ref()
        .and_then(|top| node_at(top, path))
        .map(|node| Container::new(&original_text, node))
        .filter(same_kind);
    let in_parent = path.split_last().and_then(|(key, parent)| {
        let parent = node_at(&top, parent)?;
        Some((Container::new(text, parent), member(parent, key)?.0))
    });
    Ok(match (old, in_parent) {
        (Some(old), _) if old.contents() == now.contents() => now.replaced(old.source()),
        (None, Some((parent, index))) if now.contents().is_empty() => parent.without(index),
        _ => text.to_owned(),
    })
}

#[cfg(test)]
mod tests;
