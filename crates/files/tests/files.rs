//! Tests of bounded reads, atomic writes, JSON and plain text, on real files.

use std::{fs, thread};

use codogotchi_files::json::{JsonError, parse_object};
use codogotchi_files::{Cause, Durability, plain_text, read_bounded, write_atomic};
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
