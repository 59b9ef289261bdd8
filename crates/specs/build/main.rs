//! Turns `agents/*.toml` into the `Agent` enum and static data, so that the hook parses nothing when it runs.

mod check;
mod load;
// The library's own types, of which this script needs only some methods.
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
    let files = load::read_folder(Path::new(SPECS))?;
    let specs = load::load(&files, Path::new(PLUGINS))?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("agents.rs"), source(&specs))?;
    Ok(())
}

fn source(specs: &[Spec]) -> String {
    let variant = |spec: &Spec| format!("        {} = {:?},\n", check::variant_name(spec), spec.name.0);
    let variants: String = specs.iter().map(variant).collect();
    let count = specs.len();
    format!(
        "crate::named_enum! {{
    /// A coding agent that can drive the pet.
    pub enum Agent as \"agent\" {{
{variants}    }}
}}

pub(crate) static SPECS: [Spec; {count}] = {specs:#?};
"
    )
}
