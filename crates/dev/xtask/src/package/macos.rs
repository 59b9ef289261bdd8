//! The app for macOS.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::folder::{Folder, read};
use super::{Parts, VERSION, base_name};
use crate::process::{project_root, run};

/// Not `Codogotchi.app`, which is another program that may be installed too.
const APP: &str = "Codogotchi Pet.app";
const ICONS: [(&[u8; 4], u32); 6] =
    [(b"ic11", 32), (b"ic12", 64), (b"ic07", 128), (b"ic08", 256), (b"ic09", 512), (b"ic10", 1024)];

pub fn lay_out(parts: &Parts) -> Result<Folder> {
    let app = parts.work.subfolder(APP);
    parts.add_programs(&app.subfolder("Contents/MacOS"))?;
    parts.add_documents(&app.subfolder("Contents/Resources"))?;
    let properties = String::from_utf8(read(&project_root().join("packaging/Info.plist"))?)?;
    app.write("Contents/Info.plist", properties.replace("@VERSION@", VERSION))?;
    let icon = |(kind, size)| Ok(chunk(kind, &read(&project_root().join(format!("assets/icons/app-{size}.png")))?));
    let icons = ICONS.into_iter().map(icon).collect::<Result<Vec<_>>>()?;
    app.write("Contents/Resources/codogotchi.icns", chunk(b"icns", &icons.concat()))?;
    Ok(app)
}

pub fn pack(parts: &Parts) -> Result<PathBuf> {
    let app = lay_out(parts)?;
    // Without an identity, which is enough to run and to be granted permissions.
    for signed in [&app.path().join("Contents/MacOS/codogotchi-hook"), app.path()] {
        run(Command::new("codesign").args(["--force", "--sign", "-"]).arg(signed))?;
    }
    let package = parts.out.join(format!("{}.app.zip", base_name()));
    run(Command::new("ditto").args(["-c", "-k", "--keepParent"]).arg(app.path()).arg(&package))?;
    Ok(package)
}

/// An icon file is one of these, which holds one more for each PNG.
fn chunk(kind: &[u8; 4], contents: &[u8]) -> Vec<u8> {
    [&kind[..], &(contents.len() as u32 + 8).to_be_bytes(), contents].concat()
}
