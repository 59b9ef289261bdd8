//! The logger and the panic hook belong to the whole process, so this test has a program to itself.

use std::{fs, thread};

use codogotchi_store::{Home, Logger};

#[test]
fn a_panic_is_in_the_log_at_once_after_the_lines_that_were_waiting() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    Logger::install(Some(&home));
    let background = Logger::write_in_background();
    log::warn!(target: "codogotchi", "first");
    let failing = thread::Builder::new().name("drawing".into()).spawn(|| panic!("two\nlines"));
    assert!(failing.unwrap().join().is_err());

    let log = fs::read_to_string(home.log_file()).unwrap();
    let lines: Vec<_> = log.lines().collect();
    assert!(lines.len() == 2 && lines[0].ends_with(" WARN first"), "{log}");
    assert!(
        lines[1].contains(r#" ERROR the thread "drawing" panicked at "#) && lines[1].ends_with("two lines"),
        "{log}"
    );

    log::warn!(target: "codogotchi", "last");
    drop(background);
    assert!(fs::read_to_string(home.log_file()).unwrap().ends_with(" WARN last\n"));
}
