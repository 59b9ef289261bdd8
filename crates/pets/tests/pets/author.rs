//! Tests of `new`, `build`, `preview` and `pack`, and of the bundled pet through them.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use codogotchi_core::rows::Tier;
use codogotchi_pets::author::{self, BuildOptions, Extra};
use codogotchi_pets::validate::Profile;
use codogotchi_pets::{Fault, Pet, SheetKind};
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, Rgba, RgbaImage, imageops};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixtures::*;
use crate::profiles::broken_rules;

fn bundled() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/pet")
}

fn picture(path: PathBuf) -> RgbaImage {
    image::open(path).unwrap().into_rgba8()
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn pet_with_frames() -> Folder {
    let folder = Folder::new(manifest("probe"));
    for ((row, name), &count) in (0..).zip(Tier::Codex.row_names()).zip(V1) {
        for column in 0..count {
            folder.save(&format!("frames/codex/{name}/{column}.png"), &cell(SMALL, row, column));
        }
    }
    folder
}

#[test]
fn a_template_passes_the_profiles_of_its_kind() {
    let root = TempDir::new().unwrap();
    let plain = author::start(&root.path().join("My Cat"), None, &[]).unwrap();
    assert_eq!((plain.id(), plain.name()), ("my-cat", "My Cat"));
    for profile in [Profile::Codex, Profile::Codogotchi, Profile::WebUpload] {
        assert_eq!(broken_rules(plain.folder().unwrap(), profile), [""; 0], "{profile}");
    }
    let full =
        author::start(&root.path().join("full"), Some("米粉"), &[Extra::Looks, Extra::Enhanced, Extra::Soa]).unwrap();
    assert_eq!((full.name(), full.optional_sheets().len()), ("米粉", 3));
    assert_eq!(broken_rules(full.folder().unwrap(), Profile::CodexV2), [""; 0]);

    assert_eq!(author::start(plain.folder().unwrap(), None, &[]).unwrap_err().fault, Fault::Protected);
    assert_eq!(names_in(plain.folder().unwrap()), ["frame-map.json", "frames", "pet.json", BASE]);
}

#[test]
fn a_build_is_lossless_clears_hidden_colour_mirrors_and_maps_its_cells() {
    let folder = pet_with_frames();
    let mut hazy = cell(SMALL, 3, 1);
    hazy[(0, 0)] = Rgba([200, 0, 200, 0]);
    folder.save("frames/codex/waving/1.png", &hazy);
    author::build(&folder.path(), BuildOptions::default()).unwrap();
    let mut expected = sheet(SMALL, V1);
    assert!(picture(folder.path().join(BASE)) == expected);

    fs::remove_dir_all(folder.path().join("frames/codex/running-left")).unwrap();
    let mut options = BuildOptions::default();
    options.mirror = true;
    author::build(&folder.path(), options).unwrap();
    (0..8).for_each(|column| put(&mut expected, &imageops::flip_horizontal(&cell(SMALL, 1, column)), 2, column));
    assert!(picture(folder.path().join(BASE)) == expected);
    let map: Value = serde_json::from_slice(&fs::read(folder.path().join("frame-map.json")).unwrap()).unwrap();
    let source = "frames/codex/running-right/1.png";
    assert_eq!(map["cells"][15], json!({"sheet": BASE, "row": 2, "column": 1, "source": source, "mirrored": true}));
    assert_eq!(map["cells"].as_array().unwrap().len(), 57);
}

#[test]
fn every_missing_or_misfit_frame_is_named_and_nothing_is_written() {
    let folder = pet_with_frames();
    folder.write(BASE, "the last good sheet");
    fs::remove_file(folder.path().join("frames/codex/idle/2.png")).unwrap();
    folder.save("frames/codex/waving/4.png", &cell(SMALL, 0, 0));
    folder.save("frames/codex/failed/3.png", &cell((24, 27), 0, 0));
    folder.write("frames/codex/review/0.png", "");
    folder.save("frames/codex/dancing/0.png", &cell(SMALL, 0, 0));
    let problems = author::build(&folder.path(), BuildOptions::default()).unwrap_err();
    let mut named: Vec<_> = problems.iter().map(|problem| problem.file.clone()).collect();
    named.sort();
    let expected = ["dancing", "failed/3.png", "idle/2.png", "review/0.png", "waving/4.png"];
    assert_eq!(named, expected.map(|name| folder.path().join("frames/codex").join(name)));
    assert_eq!(names_in(&folder.path()), ["frames", "pet.json", BASE]);
    assert_eq!(fs::read_to_string(folder.path().join(BASE)).unwrap(), "the last good sheet");
}

#[test]
fn another_number_of_frames_is_built_only_when_asked_for() {
    let folder = pet_with_frames();
    fs::remove_file(folder.path().join("frames/codex/waving/3.png")).unwrap();
    assert!(author::build(&folder.path(), BuildOptions::default()).is_err());
    let mut options = BuildOptions::default();
    options.any_count = true;
    author::build(&folder.path(), options).unwrap();
    assert!(picture(folder.path().join(BASE)) == sheet(SMALL, &[6, 8, 8, 3, 5, 8, 6, 6, 6]));
}

#[test]
fn a_preview_has_true_times_and_shows_the_extras() {
    let sleep =
        json!({"image": "wide.png", "frames": 2, "body": [12, 13], "decorations": 1, "mirror": true, "ms": [30, 70]});
    let folder = crate::extras::pet_with(json!({
        "animations": {"sleep": sleep},
        "palettes": {"night": {"#0a0a5a": "#000001"}},
        "poses": ["upright", "tilted"],
        "accessories": {"../Top Hat": "wear/hat.png", "broken": "gone.png"},
        "eyes": {"image": "eyes.png", "directions": 4},
        "rows": {"idle": {"head": [[12, 6]], "eyes": [[12, 10]], "liveEyes": true}},
    }));
    folder.save(BASIC, &sheet(SMALL, &[0, 0, 0, 0, 0, 8, 0, 0, 0]));
    let out = folder.path().join("preview");
    let previewed = author::preview(&Pet::open(&folder.path()).unwrap(), &out).unwrap();
    assert_eq!(previewed.warnings.iter().map(|warning| warning.fault).collect::<Vec<_>>(), [Fault::Missing]);
    assert_eq!(names_in(&out), ["accessories", "contact-sheet.png", "palettes.png", "pet.gif", "rows"]);
    assert_eq!(names_in(&out.join("accessories")), ["top-hat.png"]);

    let times = |name: &str| {
        let frames = GifDecoder::new(BufReader::new(File::open(out.join(name)).unwrap())).unwrap().into_frames();
        frames.map(|frame| frame.unwrap().delay().numer_denom_ms().0).collect::<Vec<_>>()
    };
    assert_eq!(times("rows/codex-idle.gif"), [280, 110, 110, 140, 140, 320]);
    assert_eq!(times("rows/basic-testing.gif").iter().sum::<u32>(), 1500);
    assert_eq!([times("rows/extra-sleep.gif"), times("rows/extra-sleep-left.gif")], [[30, 70]; 2]);
    assert_eq!(times("pet.gif").len(), 57 + 8 + 2 * 2 + 16 + 1 + 18);
    let shows = |name: &str, colour: [u8; 4]| picture(out.join(name)).pixels().any(|pixel| pixel.0 == colour);
    assert!(shows("contact-sheet.png", cell(SMALL, 10, 7)[(12, 12)].0));
    assert!(shows("palettes.png", [0, 0, 1, 255]) && shows("accessories/top-hat.png", [1, 0, 1, 255]));
}

#[test]
fn a_pack_depends_on_the_needed_files_alone_and_fails_whole() {
    let folder = pet_with_frames();
    author::build(&folder.path(), BuildOptions::default()).unwrap();
    folder.write("LICENSE.txt", "Free to all");
    let out = TempDir::new().unwrap();
    let pack = |name: &str, profile| author::pack(&folder.path(), &out.path().join(name), profile);
    let first = pack("a.zip", Profile::Default).unwrap().1.unwrap();
    folder.write("notes.txt", "Not needed");
    File::options().write(true).open(folder.path().join(BASE)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    pack("b.zip", Profile::Default).unwrap();
    assert!(fs::read(out.path().join("a.zip")).unwrap() == fs::read(out.path().join("b.zip")).unwrap());
    assert_eq!(fs::read_to_string(first.checksum_file).unwrap(), format!("{}  a.zip\n", first.sha256));
    let digest = <sha2::Sha256 as sha2::Digest>::digest(fs::read(out.path().join("a.zip")).unwrap());
    assert_eq!(first.sha256, digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    assert_eq!(zip::ZipArchive::new(File::open(out.path().join("a.zip")).unwrap()).unwrap().len(), 3);

    assert!(pack("c.zip", Profile::Codex).unwrap().1.is_none());
    folder.write(SOA, "torn");
    assert!(pack("d.zip", Profile::Default).unwrap_err().file.ends_with(SOA));
    assert_eq!(names_in(out.path()), ["a.zip", "a.zip.sha256", "b.zip", "b.zip.sha256"]);
}

#[test]
fn the_bundled_pet_passes_its_profiles() {
    assert_eq!(broken_rules(&bundled(), Profile::Codogotchi), ["warning v2-sheet"]);
    for profile in [Profile::CodexV2, Profile::Studio] {
        let findings = codogotchi_pets::validate::validate(&bundled(), profile).findings;
        assert_eq!(broken_rules(&bundled(), profile), [""; 0], "{findings:#?}");
    }
}

#[test]
fn the_bundled_pet_uses_every_extra() {
    use codogotchi_core::extras::{Facing, Special};
    let pet = Pet::bundled();
    let (sprite_layers, warnings) = pet.load_layers().unwrap();
    assert!(warnings.is_empty() && pet.palettes().len() >= 2 && pet.accessories().len() >= 4);
    assert!(Special::ALL.iter().all(|&special| sprite_layers.special(special).is_some()));
    assert!(sprite_layers.reactions().len() >= 4 && sprite_layers.reactions().iter().any(|reaction| reaction.is_rare));
    assert!(sprite_layers.rows().any(|(row, _)| !sprite_layers.overhang(row, Facing::Right).is_zero()));
    let sleep = sprite_layers.special(Special::Sleep).unwrap();
    let layers =
        sprite_layers.layers(sprite_layers.frames(sleep, Facing::Left).next().unwrap(), sprite_layers.base().cell);
    assert_eq!(layers.iter().map(|layer| layer.mirrored).collect::<Vec<_>>(), [true, false, false]);
    let idle = Tier::Codex.row(0);
    assert!(sprite_layers.base().looks.unwrap().iter().all(|&sprite| sprite_layers.has_live_eyes(idle, sprite)));
    let blinks_at_rest =
        sprite_layers.frames(idle, Facing::Right).any(|look| sprite_layers.has_live_eyes(idle, look.sprite));
    assert!(!blinks_at_rest, "at rest it shows exactly its sheet");
}

#[test]
fn the_bundled_pets_frames_build_into_its_sheets() {
    let folder = Folder::new(json!({"spriteVersionNumber": 2}));
    let kinds = [SheetKind::Codex, SheetKind::Basic, SheetKind::Enhanced, SheetKind::Soa];
    let sheets = kinds.map(|kind| picture(bundled().join(kind.file_name())));
    for (kind, sheet) in kinds.iter().zip(&sheets) {
        for ((row, name), column) in
            (0..).zip(kind.tiers()[0].row_names()).flat_map(|row| (0..8).map(move |column| (row, column)))
        {
            let lines = sheet.chunks(1536 * 4).skip(row * 208).take(208);
            let bytes = lines.map(|line| &line[column * 192 * 4..][..192 * 4]).collect::<Vec<_>>().concat();
            let name = if (*name, column) == ("idle", 6) { "neutral" } else { name };
            if bytes != [0; 192 * 208 * 4] {
                folder.save(
                    &format!("frames/{kind}/{name}/{column}.png"),
                    &RgbaImage::from_raw(192, 208, bytes).unwrap(),
                );
            }
        }
    }
    author::build(&folder.path(), BuildOptions::default()).unwrap();
    assert!(kinds.map(|kind| picture(folder.path().join(kind.file_name()))) == sheets);
}
