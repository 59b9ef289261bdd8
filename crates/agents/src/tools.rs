//! What a tool call is doing. One table serves every agent, since their names do not clash.

use codogotchi_core::activity::Activity::{self, *};
use codogotchi_core::event::Tool;
use codogotchi_specs::spec::ToolFields;

use crate::call::LONGEST_ID;
use crate::fields::Fields;
use crate::json::Json;
use crate::shell::{self, Dialect, ShellRule};
use crate::word_lists::{listed, lookup, words_of};

/// Names are in lower case, without underscores or hyphens.
const TOOLS: &[(Activity, &str)] = &[
    (
        Reading,
        "listdir listdirectory list ls notebookread read readfile readfiles readmanyfiles tree view viewcodeitem viewfile
         viewfileoutline viewimage",
    ),
    (
        Editing,
        "applypatch delete edit editfile editfiles editnotebookfile editor insertintofile inserteditintofile multiedit
         multireplacefilecontent multireplacestringinfile notebookedit patch replace replacefilecontent
         replacestringinfile searchreplace strreplace strreplaceeditor fileeditor",
    ),
    (Implementing, "create createdirectory createfile savefile write writefile writetofile"),
    (
        Searching,
        "codebaseretrieval codebasesearch filesearch find findbyname glob grep grepfiles grepsearch listcodeusages lsp rg
         searchfilecontent semanticsearch",
    ),
    (WebSearch, "codesearch fetch fetchwebpage googlewebsearch readurlcontent searchweb webfetch websearch"),
    (Verifying, "geterrors readlints"),
    (
        WaitingForInput,
        "ask askquestion askquestions askuser askuserquestion clarify exitplanmode planexit question requestuserinput
         vscodeaskquestions vscodegetconfirmation vscodegetconfirmationwithoptions vscodegetterminalconfirmation
         vscodereviewplan",
    ),
    (Thinking, "readagent readbash readpowershell searchtool toolsearch writebash writepowershell"),
];

const SHELL_TOOLS: &str = "bash exec execcommand execute executebash launchprocess localshell powershell runcommand
                           runcommands runinterminal runshellcommand runterminalcmd runterminalcommand shell
                           shellcommand terminal";

/// The keys under which a tool's input has its command, or its file.
const COMMAND_FIELDS: &[&str] = &["command", "cmd", "CommandLine", "command_line"];
const FILE_FIELDS: &[&str] = &["file_path", "filePath", "path"];

/// One tool that views, creates and edits, and says which in `command`.
const EDITOR_TOOLS: &str = "fileeditor strreplaceeditor";

/// For any other tool, the first row with one of the words of its name.
const NAME_WORDS: &[(Activity, &str)] = &[
    (Thinking, "memories memory plan todo todos"),
    (WebSearch, "browse browser crawl fetch internet scrape url web webpage"),
    (Searching, "find glob grep search"),
    (Reading, "read view"),
    (Editing, "edit patch replace"),
    (Testing, "pytest test tests"),
    (Verifying, "build compile diagnostics lint typecheck"),
    (GitOps, "commit git"),
];

/// A search by one of these servers is a search of the web.
const SEARCH_ENGINES: &str = "bing brave duckduckgo exa google kagi perplexity searxng tavily web";

/// The tool that these fields of a payload name.
pub(crate) fn from_fields(payload: &Fields, fields: &ToolFields, rules: &dyn Fn() -> Vec<ShellRule>) -> Tool {
    let name = payload.string(&fields.name).unwrap_or_default();
    let call_id = payload.string(&fields.id).filter(|id| id.len() <= LONGEST_ID);
    describe(&name, &payload.value(&fields.input), call_id, rules)
}

/// `rules` is asked only for a shell command.
pub(crate) fn describe(name: &str, input: &Json, call_id: Option<String>, rules: &dyn Fn() -> Vec<ShellRule>) -> Tool {
    // Some agents send the input as a string of JSON.
    let nested = input.string();
    let input = &Json::new(nested.as_deref().unwrap_or(input.source()));
    let key = table_key(name);
    let command = input.first_set(COMMAND_FIELDS);
    let script = command.string().or_else(|| {
        let commands: Vec<_> = input.get("commands").items().filter_map(|command| command.string()).collect();
        (!commands.is_empty()).then(|| commands.join("\n"))
    });
    let activity = if listed(SHELL_TOOLS, &key) {
        let dialect = if key == "powershell" { Dialect::PowerShell } else { Dialect::Posix };
        match script {
            Some(script) => shell::classify(&script, dialect, &rules()),
            None => {
                shell::classify_words(&command.items().filter_map(|word| word.string()).collect::<Vec<_>>(), &rules())
            }
        }
    } else {
        let operation = script.filter(|_| listed(EDITOR_TOOLS, &key));
        let known = operation.and_then(|operation| lookup(TOOLS, &operation)).or_else(|| lookup(TOOLS, &key));
        known.unwrap_or_else(|| guess_from_name(name))
    };
    // Not the whole input, which agents add to between the events of a call, nor the name, of which Copilot has two.
    let subject = if command.exists() { command } else { input.first_set(FILE_FIELDS) };
    let subject = if subject.exists() { subject.source() } else { input.source() };
    Tool { call_id, fingerprint: fingerprint(&[activity.name(), subject]), activity }
}

pub(crate) fn asks_questions(name: &str) -> bool {
    lookup(TOOLS, &table_key(name)) == Some(WaitingForInput)
}

fn table_key(name: &str) -> String {
    // Mistral Vibe puts its own tools in a group.
    name.strip_prefix("file_system.").unwrap_or(name).to_lowercase().replace(['_', '-'], "")
}

fn guess_from_name(name: &str) -> Activity {
    // In `mcp__server__tool` the server's name says where, not what.
    let own = words_of(name.rsplit("__").next().unwrap_or(name));
    let has = |words: &[String], list: &str| words.iter().any(|word| listed(list, word));
    match NAME_WORDS.iter().find(|(_, list)| has(&own, list)).map(|row| row.0) {
        Some(Searching) if has(&words_of(name), SEARCH_ENGINES) => WebSearch,
        Some(activity) => activity,
        None if has(&own, "create write") && has(&own, "file") => Implementing,
        None => Thinking,
    }
}

/// FNV-1a, which unlike the standard hasher is the same in every build.
pub(crate) fn fingerprint(parts: &[&str]) -> u64 {
    const ENOUGH: usize = 4096;
    let bytes = parts.iter().flat_map(|part| part.bytes().take(ENOUGH).chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tool(name: &str, input: &str) -> Tool {
        describe(name, &Json::new(input), None, &Vec::new)
    }

    #[test]
    fn a_name_says_what_a_tool_does() {
        for (expected, names) in [
            (Reading, "Read view_file list_directory mcp__filesystem__read_text_file"),
            (Editing, "Edit NotebookEdit apply_patch replace multi_replace_string_in_file MCP:edit_block"),
            (Implementing, "Write create write_to_file mcp__filesystem__write_file"),
            (Searching, "Grep Glob SemanticSearch find_by_name mcp__serena__find_symbol"),
            (WebSearch, "WebFetch google_web_search read_url_content browser_click mcp__tavily__search"),
            (Testing, "runTests mcp__xcode__run_tests"),
            (WaitingForInput, "AskUserQuestion ExitPlanMode ask_user question vscode_reviewPlan"),
            (WaitingForInput, "vscode_get_confirmation_with_options vscode_get_terminal_confirmation"),
            (Thinking, "Agent Skill ToolSearch TodoWrite write_todos mcp__search__get_issue mcp__db__query latest"),
        ] {
            for name in names.split(' ') {
                assert_eq!(tool(name, "{}").activity, expected, "{name}");
            }
        }
    }

    #[test]
    fn a_command_may_be_text_words_or_json_in_a_string() {
        for input in [
            r#"{"command": "pytest # \ud83d"}"#,
            r#"{"command": ["bash", "-lc", "cd a; pytest"]}"#,
            r#""{\"command\": \"pytest\"}""#,
            r#"{"CommandLine": "pytest"}"#,
            r#"{"commands": ["ls # first", "pytest"]}"#,
        ] {
            assert_eq!(tool("Bash", input).activity, Testing, "{input}");
        }
    }

    #[test]
    fn the_fingerprint_survives_an_added_description() {
        let plain = tool("Bash", r#"{"command": "ls"}"#).fingerprint;
        assert_eq!(tool("Bash", r#"{"description": "May I?", "command": "ls"}"#).fingerprint, plain);
        assert_ne!(tool("Bash", r#"{"command": "ls a"}"#).fingerprint, plain);
    }
}
