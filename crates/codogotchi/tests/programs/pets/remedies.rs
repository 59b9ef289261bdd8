//! The commands in the remedies about pets run as printed, with the program not on `PATH`.

use codogotchi_testkit::sandbox;

use super::fixtures::*;

#[test]
fn each_command_in_a_remedy_runs() {
    let sandbox = sandbox!();
    write_files(&sandbox, "it's a $cat", &pet("cat", 1));
    sandbox.write("-a cat.zip", zip("", &pet("cat", 1), |_| {}));
    sandbox.write("bare/spritesheet.webp", sheet(9, 1));
    for id in ["one", "two"] {
        write_files(&sandbox, &format!("all/{id}"), &pet(id, 1));
    }
    let crowded = (0..80).map(|number| (format!("{number}.txt"), Vec::new())).chain(pet("crowded", 1)).collect();
    write_files(&sandbox, "crowded", &crowded);
    for arguments in [
        &["use", "nobody"][..],
        &["use", "--", "-a cat.zip"],
        &["remove", "mikan"],
        &["add", "bare"],
        &["add", "all"],
        &["build", "it's a $cat"],
        &["validate", "it's a $cat"],
        &["validate", "crowded", "--profile", "pi-sprite"],
    ] {
        let outcome = sandbox.run(&[&["pet"], arguments].concat());
        let said = outcome.stdout + &outcome.stderr;
        let command = said.split('`').nth(1).unwrap_or_else(|| panic!("no command in {said}"));
        let ran = sandbox.command("/bin/sh").args(["-c", command]).output().unwrap();
        assert!(ran.status.success(), "{command}: {ran:?}");
    }
}
