//! Turns `agents/*.toml` into the `Agent` enum and code that makes each spec, so that the hook parses none of them.

mod built_in;
#[path = "../src/load/mod.rs"]
mod load;
// A build script cannot use its own library, so it compiles these files again. It needs only a part of them.
#[allow(dead_code, unused_imports)]
#[path = "../src/spec/mod.rs"]
mod spec;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use spec::Spec;

const SPECS: &str = "agents";
const PLUGINS: &str = "../../assets/plugins";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed={SPECS}");
    println!("cargo::rerun-if-changed={PLUGINS}");
    match generate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn generate() -> Result<(), Box<dyn Error>> {
    let files = built_in::read_folder(Path::new(SPECS))?;
    let specs = built_in::load(&files, Path::new(PLUGINS))?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("agents.rs"), source(&specs))?;
    Ok(())
}

fn source(specs: &[Spec]) -> String {
    let (mut agents, mut signs) = (String::new(), String::new());
    for spec in specs {
        let Spec { name, title, shapes, borrows, unknown_borrowers, .. } = spec;
        let variant = built_in::variant_name(spec);
        agents += &format!("{variant} = ({:?}, {:?}, {spec:?}),\n", name.0, title.0);
        if !shapes.is_empty() || !borrows.is_empty() || !unknown_borrowers.is_empty() {
            let lists = format!("shapes: {shapes:?}, borrows: {borrows:?}, unknown_borrowers: {unknown_borrowers:?}");
            signs += &format!("Signs {{ agent: Agent::{variant}, {lists} }},\n");
        }
    }
    format!("declare_agents! {{\n{agents}}}\n\npub fn signs() -> Vec<Signs> {{\nvec![\n{signs}]\n}}\n")
}
