//! The tables of agents, from their specs.

use codogotchi_core::agent::Agent;
use codogotchi_specs::spec::{Base, Location, Spec, Text};

use super::table::{code_list, table};

fn usual_path(spec: &Spec, location: &Location) -> String {
    let folder = spec.folder.last().filter(|_| location.base == Base::AgentFolder);
    let parts = folder.into_iter().chain([location]).flat_map(|location| location.parts.iter());
    format!("`~{}`", parts.map(|part| format!("/{part}")).collect::<String>())
}

fn hooks_row(agent: Agent) -> Vec<String> {
    let spec = agent.spec();
    let mut files = usual_path(spec, &spec.file);
    if spec.scripts.is_some() {
        files = format!("a script for each event in {files}");
    }
    if !spec.own_files.is_empty() {
        files += " with its manifest";
    }
    if let Some(setting) = &spec.setting {
        let keys: Vec<_> = setting.at.iter().map(|key| key.0).collect();
        files += &format!(", and `{}` in {}", keys.join("."), usual_path(spec, &setting.file));
    }
    let folders = spec.folder.iter().filter(|_| spec.file.base == Base::AgentFolder);
    let variables =
        folders.filter_map(|folder| if let Base::Variable(name) = folder.base { Some(name.0) } else { None });
    let notes = spec.notes.iter().filter(|note| note.when.is_empty()).map(|note| note.text.0);
    vec![agent.listed_title(), format!("`{agent}`"), files, code_list(variables), notes.collect::<Vec<_>>().join(" ")]
}

fn reports_row(agent: Agent) -> Vec<String> {
    let Spec { reports, tried_with, .. } = agent.spec();
    let or = |cell: Option<Text>, otherwise| cell.map_or(otherwise, |text| text.0).to_owned();
    let mut row = vec![agent.title().to_owned(), or(*tried_with, "not run"), or(reports.asks, "no")];
    row.push(or(reports.approval_given, ""));
    let rest = [reports.esc, reports.api_error, reports.failed_command, reports.subagents, reports.with_no_hook];
    row.extend(rest.map(|cell| or(cell, "no")));
    row
}

pub fn hooks() -> String {
    let headings = ["Agent", "Name", "File", "Variable that moves it", "Worth knowing"];
    table(&headings, Agent::ALL.iter().copied().map(hooks_row))
}

pub fn reports() -> String {
    let headings = [
        "Agent",
        "Run with",
        "Asks you",
        "Approval given",
        "Esc",
        "API error",
        "Failed command",
        "Subagents",
        "With no hook",
    ];
    table(&headings, Agent::ALL.iter().copied().map(reports_row))
}
