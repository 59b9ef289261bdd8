//! What a package is meant to hold: a pet, or a pack of sounds.

#[derive(Debug)]
pub struct Contents {
    /// What messages call it.
    pub noun: &'static str,
    pub manifest_names: &'static [&'static str],
    /// What messages call its other files.
    pub media: &'static str,
}

impl Contents {
    /// A path from a manifest or a zip in its plain form, or why it would not stay inside the folder on some OS.
    pub fn inner_path(&self, path: &str) -> Result<String, String> {
        let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        if path.starts_with(['/', '\\']) || has_drive {
            return Err("is an absolute path".to_owned());
        }
        let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        // Windows drops the spaces at the end of a name.
        if parts.iter().any(|part| part.trim_end() == ".." || (cfg!(windows) && part.contains(':'))) {
            return Err(format!("leaves the {}'s folder", self.noun));
        }
        Ok(parts.join("/"))
    }

    /// The remedy for a zip that holds too much.
    pub(super) fn zip_less(&self) -> String {
        format!("zip only the manifest and the {}", self.media)
    }
}
