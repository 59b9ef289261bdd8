//! Tests of bounded reads, atomic writes, JSON and plain text, on real files.

use std::{fs, thread};

use codogotchi_files::json::{JsonError, parse_object, salvage_object};
use codogotchi_files::{
    Cause, Durability, plain_text, read_bounded, read_end, read_part, remove_if_unchanged, remove_leftovers_of,
    write_atomic, write_if_unchanged,
};
use serde_json::{Value, json};

#[test]
fn json_is_read_however_it_was_saved() {
    let text = "// mine\r\n{\r\n\t\"pet\": \"é猫\", /* two */ \"n\": [1, 2,],\r\n}\r\n";
    let marked = format!("\u{FEFF}{text}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [
        text.into(),
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
    ] {
        assert_eq!(parse_object(&bytes).map(Value::Object), Ok(json!({"pet": "é猫", "n": [1, 2]})));
    }
}

#[test]
fn what_is_not_json_says_why() {
    assert_eq!(parse_object(b" \r\n"), Err(JsonError::Empty));
    assert_eq!(parse_object(b"[1]"), Err(JsonError::NotAnObject));
    assert_eq!(parse_object(b"{\"a\": \"\xE9\"}"), Err(JsonError::Encoding));
    assert_eq!(parse_object(&b"{\"a\":".repeat(100_000)), Err(JsonError::TooDeep));
    assert!(matches!(parse_object(b"{\n\"a\": }"), Err(JsonError::Syntax { line: 2, .. })));
    assert!(parse_object(format!("{{\"a\": \"{}\"}}", "[".repeat(100)).as_bytes()).is_ok());
}

#[test]
fn what_is_whole_is_salvaged_from_broken_json() {
    for broken in [
        &br#"{"a": 1, "x": oops!, "b": {"c": [2, "},"]}}"#[..],
        br#"{"a": 1,, "b": {"c": [2, "},"]}, "x": 12"#,
        br#"{"a": 1}, "b": {"c": [2, "},"]}} junk"#,
        b"// {\n{\n \"a\": 1 /* , */\n \"x\": \"open,\n \"b\": {\n \"c\": [2, \"},\"]}\n}",
        b"{\"a\": 1, \"x\": \"\xE9\", \"b\": {\"c\": [2, \"},\"]}}",
    ] {
        assert!(parse_object(broken).is_err());
        assert_eq!(Value::Object(salvage_object(broken)), json!({"a": 1, "b": {"c": [2, "},"]}}));
    }
    let text = r#"{"é": "\\\"猫", /* c */ "n": [1, {"m": 20}], "z": 17}"#;
    let whole = parse_object(text.as_bytes()).unwrap();
    for end in 0..text.len() {
        assert!(salvage_object(&text.as_bytes()[..end]).iter().all(|(key, value)| whole[key] == *value), "{end}");
    }
}

#[test]
fn a_file_that_changed_since_it_was_read_is_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    assert!(!write_if_unchanged(&path, Some(b"gone"), b"ours").unwrap());
    assert!(write_if_unchanged(&path, None, b"one").unwrap());
    for before in [None, Some(&b"on"[..]), Some(b"two"), Some(b"one more")] {
        assert!(!write_if_unchanged(&path, before, b"ours").unwrap());
    }
    assert!(write_if_unchanged(&path, Some(b"one"), b"two").unwrap());
    assert!(!remove_if_unchanged(&path, b"one").unwrap());
    assert!(remove_if_unchanged(&path, b"two").unwrap());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_persons_file_keeps_its_hard_links_as_it_grows_and_shrinks() {
    let folder = tempfile::tempdir().unwrap();
    let [path, other] = ["file", "other"].map(|name| folder.path().join(name));
    fs::write(&path, "first").unwrap();
    fs::hard_link(&path, &other).unwrap();
    for text in ["a longer text", "short", ""] {
        write_atomic(&path, text.as_bytes(), Durability::Synced).unwrap();
        assert!(!write_if_unchanged(&path, Some(b"first"), b"stale").unwrap());
        assert_eq!(fs::read_to_string(&other).unwrap(), text);
    }
}

#[test]
fn only_our_own_abandoned_temporary_files_are_removed() {
    let folder = tempfile::tempdir().unwrap();
    let in_use = format!("file.tmp-{}-1", std::process::id());
    let abandoned = format!("file.tmp-{}-2", std::process::id());
    let others = ["file.tmp-1-1798199383812", "file.tmp-mine", "other.tmp-1-2"];
    fs::write(folder.path().join(&in_use), "").unwrap();
    for name in others.into_iter().chain([&*abandoned]) {
        fs::File::create(folder.path().join(name)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    remove_leftovers_of(&folder.path().join("file"));
    assert!(!folder.path().join(abandoned).exists());
    assert!(others.into_iter().chain([&*in_use]).all(|name| folder.path().join(name).exists()));
}

#[test]
fn only_a_regular_file_within_the_limit_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    assert!(read_bounded(&path, 4).unwrap_err().is_not_found());
    fs::write(&path, "four").unwrap();
    assert_eq!(read_bounded(&path, 4).unwrap(), b"four");
    assert!(matches!(read_bounded(&path, 3).unwrap_err().cause, Cause::TooLarge { limit: 3 }));
    assert!(matches!(read_bounded(folder.path(), 4).unwrap_err().cause, Cause::NotAFile));
}

#[test]
fn a_reader_never_sees_half_a_write() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/file");
    let durability = |byte| if byte == 1 { Durability::Fast } else { Durability::Fleeting };
    let write = |byte| write_atomic(&path, &[byte; 50_000], durability(byte)).unwrap();
    write(0);
    thread::scope(|scope| {
        let writers = [1, 2, 3].map(|byte| scope.spawn(move || (0..50).for_each(|_| write(byte))));
        while !writers.iter().all(|writer| writer.is_finished()) {
            let bytes = fs::read(&path).unwrap();
            assert!(bytes == [bytes[0]; 50_000]);
        }
    });
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_write_that_fails_names_the_file_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("taken");
    fs::create_dir(&path).unwrap();
    for durability in [Durability::Fleeting, Durability::Fast, Durability::Synced] {
        assert_eq!(write_atomic(&path, b"x", durability).unwrap_err().path, path);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn new_files_are_private_and_old_ones_keep_their_mode_and_symlink() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let mode = |name: &str| fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o777;
    let (symlink_path, target) = (folder.path().join("link"), folder.path().join("inner/target"));
    symlink("inner/target", &symlink_path).unwrap();
    write_atomic(&symlink_path, b"one", Durability::Fast).unwrap();
    assert_eq!((mode("inner"), mode("inner/target")), (0o700, 0o600));
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    write_atomic(&symlink_path, b"two", Durability::Fast).unwrap();
    assert_eq!(
        (symlink_path.is_symlink(), mode("inner/target"), fs::read(&target).unwrap()),
        (true, 0o640, b"two".into())
    );
}

#[test]
fn outside_text_cannot_steer_a_terminal() {
    assert_eq!(plain_text("a\x1b[2J\nb\u{202E}c\u{9B}猫"), "a\u{FFFD}[2J b\u{FFFD}c\u{FFFD}猫");
}

#[test]
fn a_part_of_a_file_stops_at_its_bound_or_at_the_end() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("digits");
    fs::write(&path, "0123456789").unwrap();
    let file = &mut fs::File::open(path).unwrap();
    assert_eq!(read_part(file, 2, 3).unwrap(), b"234");
    assert_eq!(read_part(file, 8, u64::MAX).unwrap(), b"89");
    assert_eq!(read_part(file, 11, 3).unwrap(), b"");
    assert_eq!(read_end(file, 3).unwrap(), b"789");
    assert_eq!(read_end(file, 30).unwrap(), b"0123456789");
}
