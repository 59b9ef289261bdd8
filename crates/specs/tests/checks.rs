//! The build script's checks: each fault in a spec is refused, with the file and the cause.

#[path = "../build/check.rs"]
mod check;
#[path = "../build/load.rs"]
mod load;

use std::path::Path;

use codogotchi_specs::{Agent, spec};
use load::SpecFile;

/// The worked example of the manual.
fn example() -> &'static str {
    let page = include_str!("../../../docs/agent-specs.md");
    page.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0
}

/// Loads the real specs, and one more in `zebra.toml`.
fn load_with(text: &str) -> Result<Vec<spec::Spec>, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut files = load::read_folder(&root.join("agents")).unwrap();
    files.push(SpecFile { name: "zebra.toml".into(), text: text.into() });
    load::load(&files, &root.join("../../assets/plugins"))
}

#[test]
fn the_manuals_example_is_a_whole_spec() {
    let specs = load_with(example()).unwrap();
    let names: Vec<_> = specs.iter().map(|spec| spec.name.0).collect();
    assert_eq!(names, [Agent::NAMES, &["zebra"]].concat());
    assert_eq!(check::variant_name(specs.last().unwrap()), "Zebra");
}

#[test]
fn the_generated_data_is_what_the_files_say() {
    let specs = load_with(example()).unwrap();
    for (agent, spec) in Agent::ALL.iter().zip(specs) {
        assert_eq!(format!("{:?}", agent.spec()), format!("{spec:?}"));
    }
}

#[test]
fn each_fault_is_refused_with_its_file_and_cause() {
    let name = r#"name = "zebra""#;
    let stop = r#"{ name = "Stop" }"#;
    let condition = "status is 'cancelled'";
    for (right, wrong, cause) in [
        ("order = 1000", "order = 1000\ncolour = 1", "unknown field `colour`"),
        ("order = 1000", "order = ", "line 3"),
        ("reports_interrupts", "reports_interupts", "unknown field `reports_interupts`"),
        ("reports_tool_starts = true", "", "missing field `reports_tool_starts`"),
        (name, r#"name = "codex""#, "codex.toml has the same name"),
        (name, r#"name = "horse""#, "the file must be horse.toml"),
        (name, r#"name = "Zebra""#, "must be a small letter"),
        (name, r#"name = "exec""#, "is kept for sessions that no agent reports"),
        (name, "name = 'zebra'\nvariant = 'Pi'", "pi.toml has the same variant"),
        (name, "name = 'zebra'\nvariant = 'a b'", "must be in camel case"),
        ("Zebra CLI", "Cursor", "cursor.toml has the same title"),
        ("order = 1000", "order = 10", "claude_code.toml has the same order"),
        (name, "name = 'zebra'\nshares_hooks_of = 'codex'", "exactly one of [hooks], [plugin] and shares_hooks_of"),
        ("[presence]", "[plugin]\nscript = 'none.js'\n[presence]", "assets/plugins/none.js"),
        ("[presence]", "[presence]\nfolders_shared_with = 'gemini'", "which has that key too"),
        (r#", "~/.zebra""#, "", "and then one under ~"),
        ("~/.zebra", "/etc/zebra", "must begin with ~, $VARIABLE or {folder}"),
        ("~/.zebra", "~/../zebra", "must go on with plain names"),
        ("{folder}/hooks.json", "$ZEBRA_HOME/hooks.json", "file must name a file under"),
        (stop, r#"{ name = "Stopped" }"#, "the installed event `Stopped` has no meaning"),
        (stop, r#"{ name = "Stop" }, { name = "stop" }"#, "`stop` is installed twice"),
        (stop, r#"{ name = "Stop; rm" }"#, "must be letters, digits"),
        (stop, r#"{ name = "Stop", since = "1.2.3" }"#, "needs [version]"),
        (stop, r#"{ name = "Stop", since = "1.2" }"#, "is not a version"),
        ("{guarded}", "{gaurded}", "unknown variant `gaurded`"),
        ("{guarded}", "{guarded", "must hold one placeholder"),
        ("{guarded}", "{bare}", "works only in another handler"),
        ("{guarded}", "{guarded}x", "runs on into the event's name"),
        ("{guarded}", "zebra-hook", "needs a placeholder for the command"),
        ("command = ", "run = ", "needs a placeholder for the command"),
        ("{timeout}", "{timeout}s", "{timeout} stands alone"),
        (r#"means = "interrupted""#, r#"means = "stopped""#, "unknown variant `stopped`"),
        (condition, "status", "is not a condition"),
        (condition, "status equals 'cancelled'", "unknown variant `equals`"),
        (condition, "status is cancelled", "`is` takes values"),
        (condition, "status is 'a' 'b'", "joined by `or`"),
        (condition, "status exists 'a'", "`exists` takes no value"),
        (condition, "$status exists", "`$status` is not a field"),
        (condition, "@zebra_status exists", "unknown variant `zebra_status`"),
        (r#"session = "session_id""#, "session = []", "payload.session must name a field"),
        ("[payload]", "[payload]\nmore_events_from = 'horse'", "names `horse`, which has no spec"),
        ("[payload]", "[payload]\nmore_events_from = 'zebra'", "goes round in a circle"),
        ("[payload]", "[payload]\nunnamed_events = [{ event = 'Go' }]", "the unnamed event `Go` has no meaning"),
        ("[payload]", "[[shapes]]\nrank = 1\nwhen = []\n[payload]", "would claim other agents' payloads"),
        ("[payload]", "[[borrows]]\nhooks_of = 'horse'\nrank = 1\nwhen = 'a exists'\n[payload]", "has no spec"),
    ] {
        assert!(example().contains(right), "the example has no {right}");
        let Err(error) = load_with(&example().replacen(right, wrong, 1)) else { panic!("{wrong} was accepted") };
        assert!(error.starts_with("crates/specs/agents/zebra.toml: ") && error.contains(cause), "{wrong}: {error}");
    }
}
