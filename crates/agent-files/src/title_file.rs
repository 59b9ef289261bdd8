//! Reads a session's title from the file in which Codex or Copilot CLI keeps it. Claude Code's is in its registry.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use codogotchi_agents::records::codex_title;
use codogotchi_core::names::Title;
use codogotchi_files::read_end;
use codogotchi_specs::spec::FileFormat;
use saphyr_parser::{Event, Parser};

/// So much of the file's end is read. In Codex's index that is some thousands of titles.
const MOST_BYTES: u64 = 512 << 10;

pub(crate) struct TitleFile {
    path: PathBuf,
    /// Its length and time when it was last read.
    version: Option<(u64, Option<SystemTime>)>,
    title: Option<Title>,
}

impl TitleFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, version: None, title: None }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file is read only if it has changed. One that has lost the title, or cannot be read, leaves the last.
    pub fn title(&mut self, format: FileFormat, id: &str) -> Option<Title> {
        let metadata = self.path.symlink_metadata().ok().filter(|metadata| metadata.is_file());
        if let Some(version) = metadata.map(|metadata| (metadata.len(), metadata.modified().ok()))
            && self.version != Some(version)
            && let Ok(text) = last_text(&self.path)
        {
            let title = if format == FileFormat::Codex { codex_title(&text, id) } else { copilot_title(&text) };
            (self.version, self.title) = (Some(version), title.or(self.title.take()));
        }
        self.title.clone()
    }
}

fn last_text(path: &Path) -> io::Result<String> {
    let bytes = read_end(&mut File::open(path)?, MOST_BYTES)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// From `name` and `user_named` at the top of `workspace.yaml`.
fn copilot_title(yaml: &str) -> Option<Title> {
    // Keys and values in turn. One that is no scalar is left empty.
    let (mut items, mut depth) = (Vec::new(), 0);
    for (event, _) in Parser::new_from_str(yaml).map_while(Result::ok) {
        match event {
            Event::Scalar(text, ..) if depth == 1 => items.push(text),
            Event::Alias(..) if depth == 1 => items.push("".into()),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                items.extend((depth == 1).then(|| "".into()));
                depth += 1;
            }
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            _ => {}
        }
    }
    let value = |wanted: &str| items.as_chunks().0.iter().find(|[key, _]| key == wanted).map(|[_, value]| &**value);
    let name = value("name").filter(|name| !["null", "~"].contains(name))?;
    if value("user_named") == Some("true") { Title::given(name) } else { Title::generated(name) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copilots_title_is_the_users_only_if_the_file_says_so() {
        for (yaml, expected) in [
            ("id: 1\nname: SCN:fail\nuser_named: false\n", Title::generated("SCN:fail")),
            ("user_named: true\nname: 'it''s: mine'\n", Title::given("it's: mine")),
            ("name: |-\n  Fix it\n  user_named: true\nfork_count: 0\n", Title::generated("Fix it user_named: true")),
            ("other:\n  name: inner\n  user_named: true\nname: outer\n", Title::generated("outer")),
            ("name: null\n", None),
            ("name: [a, b]\n", None),
            ("\0{[", None),
        ] {
            assert!(copilot_title(yaml) == expected, "{yaml}");
        }
    }
}
