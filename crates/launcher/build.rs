//! Gives the Windows program its icon and its version resource.

use std::{env, fs};

use embedinator::{Icon, ResourceBuilder};

const ICON: &str = "../../assets/icons/app-256.png";
/// Explorer shows the icon with the lowest number.
const ICON_ID: u16 = 1;

fn main() {
    println!("cargo::rerun-if-changed={ICON}");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    ResourceBuilder::from_env()
        .add_string("ProductName", "Codogotchi")
        // The name under Startup apps.
        .add_string("FileDescription", "Codogotchi")
        .add_string("OriginalFilename", "codogotchi-launcher.exe")
        .add_icon(ICON_ID, Icon::from_png_bytes(fs::read(ICON).expect("the app's icon")))
        .finish();
}
