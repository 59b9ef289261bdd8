//! `pet pack`: writes a pet as a zip whose bytes depend on nothing but the pet's files.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::output::write_together;
use crate::error::{Fault, PetError};
use crate::install::{NeededFiles, leaves_file_out};
use crate::package::file_name;
use crate::pet::Pet;
use crate::validate::{Profile, Report, validate};
use crate::{checksum, limits};

/// They travel with the art. pi-sprite would refuse one without an extension.
const LICENCES: [&str; 2] = ["LICENSE.txt", "LICENSE.md"];

#[derive(Debug)]
#[non_exhaustive]
pub struct Packed {
    /// In hexadecimal.
    pub sha256: String,
    /// In the format of `sha256sum`.
    pub checksum_file: PathBuf,
}

/// Writes the files that a pet needs to `zip`, and its SHA-256 beside it, if the pet passes the profile.
pub fn pack(folder: &Path, zip: &Path, profile: Profile) -> Result<(Report, Option<Packed>), PetError> {
    if !zip.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        return Err(PetError::new(Fault::Protected, zip, "it is not the name of a zip", "end it in .zip"));
    }
    let report = validate(folder, profile);
    if !report.ok {
        return Ok((report, None));
    }
    let pet = Pet::open(folder)?;
    let mut needed = NeededFiles::of(&pet)?;
    // A user can do without a broken sheet, but an author would not want to ship the pet without it.
    if let Some(broken) = needed.warnings.iter().find(|warning| leaves_file_out(&pet, warning)) {
        return Err(broken.clone());
    }
    for name in LICENCES.iter().filter_map(|name| pet.package.find(name)) {
        needed.add(&pet, name, limits::MANIFEST_BYTES)?;
    }
    let bytes = archive(&needed).map_err(|error| PetError::writing(zip, error))?;
    let sha256 = checksum::sha256(&bytes);
    let checksum_file = zip.with_added_extension("sha256");
    let line = format!("{sha256}  {}\n", file_name(zip));
    write_together(&vec![(zip.to_owned(), bytes), (checksum_file.clone(), line.into_bytes())])?;
    Ok((report, Some(Packed { sha256, checksum_file })))
}

fn archive(needed: &NeededFiles) -> ZipResult<Vec<u8>> {
    // Stored: the images are compressed already, and a compressor's output changes between its versions.
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let options = options.last_modified_time(DateTime::default()).system(System::Unix).unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in &needed.files {
        zip.start_file(name, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
