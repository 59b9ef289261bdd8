//! The checks on a spec that its types cannot make. Each returns the first fault that it finds.

use crate::spec::{Base, COMMAND_KEYS, Handler, HandlerValue, Hooks, Location, Quoting, Spec, Text, is_same_event};

/// The origins of sessions that no agent reports.
const RESERVED_NAMES: [&str; 2] = ["manual", "exec"];

/// The spec's variant of `Agent`.
pub fn variant_name(spec: &Spec) -> String {
    if let Some(variant) = spec.variant {
        return variant.to_string();
    }
    let capitalised = |word: &str| word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default();
    spec.name.split('_').map(capitalised).collect()
}

/// The spec that the value of `key` names.
pub fn find<'a>(all: &'a [Spec], key: &str, name: Text) -> Result<&'a Spec, String> {
    all.iter().find(|spec| spec.name == name).ok_or_else(|| format!("{key} names `{name}`, which has no spec"))
}

/// That it can be told from the specs read before it.
pub fn identity(spec: &Spec, file_name: &str, earlier: &[Spec]) -> Result<(), String> {
    let name = spec.name;
    let is_name_letter = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_';
    if !name.starts_with(|first: char| first.is_ascii_lowercase()) || !name.chars().all(is_name_letter) {
        return Err(format!("the name `{name}` must be a small letter and then small letters, digits and _"));
    }
    if RESERVED_NAMES.contains(&name.0) {
        return Err(format!("the name `{name}` is kept for sessions that no agent reports"));
    }
    let variant = variant_name(spec);
    if !variant.starts_with(|first: char| first.is_ascii_uppercase()) || !variant.chars().all(char::is_alphanumeric) {
        return Err(format!("the variant `{variant}` must be in camel case"));
    }
    for other in earlier {
        let comparisons = [
            ("name", other.name == name),
            ("title", other.title == spec.title),
            ("variant", variant_name(other) == variant),
            ("order", other.order == spec.order),
        ];
        if let Some((key, _)) = comparisons.iter().find(|(_, is_same)| *is_same) {
            return Err(format!("{}.toml has the same {key}", other.name));
        }
    }
    if file_name != format!("{name}.toml") {
        return Err(format!("its name is `{name}`, so the file must be {name}.toml"));
    }
    Ok(())
}

/// That its parts fit each other and the other specs. It must already hold the rules that it takes from them.
pub fn contents(spec: &Spec, all: &[Spec]) -> Result<(), String> {
    locations(spec)?;
    other_agents(spec, all)?;
    event_rules(spec)?;
    match (&spec.hooks, &spec.plugin, spec.shares_hooks_of) {
        (Some(hooks), None, None) => {
            installed_events(spec, hooks)?;
            handlers(hooks)
        }
        (None, Some(_), None) => Ok(()),
        (None, None, Some(owner)) => match find(all, "shares_hooks_of", owner)?.hooks {
            Some(_) => Ok(()),
            None => Err(format!("shares_hooks_of names `{owner}`, which has no [hooks]")),
        },
        _ => Err("it needs exactly one of [hooks], [plugin] and shares_hooks_of".to_owned()),
    }
}

fn locations(spec: &Spec) -> Result<(), String> {
    let is_under_variable = |location: &Location| matches!(location.base, Base::Variable(_));
    let always_has_folder = spec
        .folder
        .split_last()
        .is_some_and(|(usual, moved)| usual.base == Base::UserHome && moved.iter().all(is_under_variable));
    if !always_has_folder {
        return Err("folder must list any $VARIABLE paths and then one under ~".to_owned());
    }
    if is_under_variable(&spec.file) || spec.file.parts.is_empty() {
        return Err("file must name a file under {folder} or ~".to_owned());
    }
    Ok(())
}

fn other_agents(spec: &Spec, all: &[Spec]) -> Result<(), String> {
    for borrowing in spec.borrows.iter() {
        find(all, "hooks_of", borrowing.hooks_of)?;
    }
    if let Some(name) = spec.presence.folders_shared_with
        && find(all, "folders_shared_with", name)?.presence.folders_shared_with.is_some()
    {
        return Err(format!("folders_shared_with names `{name}`, which has that key too"));
    }
    Ok(())
}

fn event_rules(spec: &Spec) -> Result<(), String> {
    if spec.payload.session.is_empty() {
        return Err("payload.session must name a field".to_owned());
    }
    for unnamed in spec.payload.unnamed_events.iter() {
        if !has_meaning(spec, &unnamed.event) {
            return Err(format!("the unnamed event `{}` has no meaning in payload.events", unnamed.event));
        }
    }
    if spec.shapes.iter().any(|shape| shape.when.is_empty())
        || spec.borrows.iter().any(|sign| sign.when.is_empty())
        || spec.unknown_borrowers.iter().any(|sign| sign.when.is_empty())
    {
        return Err("a shape or a borrowing with no condition would claim other agents' payloads".to_owned());
    }
    Ok(())
}

fn has_meaning(spec: &Spec, event: &str) -> bool {
    spec.payload.events.iter().any(|rule| rule.is_for(event) && !rule.means.is_empty())
}

fn installed_events(spec: &Spec, hooks: &Hooks) -> Result<(), String> {
    if hooks.events.is_empty() {
        return Err("hooks.events is empty".to_owned());
    }
    for (index, event) in hooks.events.iter().enumerate() {
        let name = event.name;
        // It goes into a command line without quotes.
        if name.is_empty() || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.".contains(letter)) {
            return Err(format!("the installed event `{name}` must be letters, digits, _, - and ."));
        }
        if hooks.events[..index].iter().any(|earlier| is_same_event(&earlier.name, &name)) {
            return Err(format!("the event `{name}` is installed twice"));
        }
        if !has_meaning(spec, &name) {
            return Err(format!("the installed event `{name}` has no meaning in payload.events"));
        }
        if event.since.is_some() && spec.version.is_none() {
            return Err(format!("the installed event `{name}` has `since`, which needs [version]"));
        }
    }
    if let Some(name) = spec.version.as_ref().and_then(|version| version.interrupt_event)
        && !hooks.events.iter().any(|event| event.name == name && event.since.is_some())
    {
        return Err(format!("interrupt_event `{name}` must be an installed event that has `since`"));
    }
    Ok(())
}

fn handlers(hooks: &Hooks) -> Result<(), String> {
    use Quoting::{Bare, Guarded, Powershell, PowershellInCmd};

    handler("handler", &hooks.handler, &[Guarded])?;
    if let Some(template) = &hooks.windows_handler {
        handler("windows_handler", template, &[Guarded, Powershell, PowershellInCmd])?;
    }
    if let Some(template) = &hooks.windows_bare_handler {
        handler("windows_bare_handler", template, &[Guarded, Bare, Powershell, PowershellInCmd])?;
    }
    Ok(())
}

fn handler(name: &str, template: &Handler, allowed: &[Quoting]) -> Result<(), String> {
    let mut can_be_found_again = false;
    for (key, value) in template.0.iter() {
        let HandlerValue::Command { quoting, after, .. } = value else { continue };
        if !allowed.contains(quoting) {
            return Err(format!("{name}.{key} has a placeholder that works only in another handler"));
        }
        if !after.is_empty() && !after.starts_with([' ', ';']) {
            return Err(format!("{name}.{key} runs on into the event's name: put a space or ; after the placeholder"));
        }
        can_be_found_again |= COMMAND_KEYS.contains(&key.0);
    }
    if !can_be_found_again {
        return Err(format!("{name} needs a placeholder for the command under one of: {}", COMMAND_KEYS.join(", ")));
    }
    Ok(())
}
