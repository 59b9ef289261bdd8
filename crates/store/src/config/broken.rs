//! The settings to go by while `config.json` does not parse.

use std::path::Path;

use codogotchi_files::json::salvage_object;
use codogotchi_files::{decode_text, read_bounded};

use super::{Config, Key, SIZE_LIMIT};

/// Those that are still whole in the file. Names stay hidden unless it is clear that `presenting` is off.
pub(super) fn salvage(path: &Path) -> Config {
    let bytes = read_bounded(path, SIZE_LIMIT).unwrap_or_default();
    let object = salvage_object(&bytes);
    let (mut config, _problems) = Config::from_object(&object);
    let name = Key::Presenting.setting().name;
    let text = decode_text(&bytes).unwrap_or_else(|| String::from_utf8_lossy(&bytes));
    let may_be_cut_short = !text.trim_end().ends_with('}') || text.matches('{').count() > text.matches('}').count();
    if !object.contains_key(name) && (may_be_cut_short || text.contains(name)) {
        config.presenting = true;
    }
    config
}
