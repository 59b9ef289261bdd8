//! Lets a laptop's second GPU sleep. Vulkan loads every installed driver just to list the adapters, which wakes it.

use std::path::Path;
use std::{env, fs};

use crate::software_gpu;

/// Read by Vulkan's loader since 1.3.234.
const DISABLED_DRIVERS: &str = "VK_LOADER_DRIVERS_DISABLE";
/// With any of these, the user has chosen.
const CHOICES: [&str; 6] = [
    DISABLED_DRIVERS,
    "VK_LOADER_DRIVERS_SELECT",
    "VK_DRIVER_FILES",
    "VK_ICD_FILENAMES",
    "WGPU_POWER_PREF",
    "DRI_PRIME",
];
const INTEL: &str = "0x8086";
const AMD: &str = "0x1002";
/// Makers of second GPUs, and the names of their drivers' manifests.
const DRIVERS: [(&str, &str); 2] = [("0x10de", "*nvidia*,*nouveau*"), (AMD, "*radeon*,*amd*")];

/// Has no effect outside Linux, or once the process has a second thread.
#[expect(unsafe_code)]
pub fn leave_asleep() {
    if !cfg!(target_os = "linux") || CHOICES.iter().any(|name| env::var_os(name).is_some()) {
        return;
    }
    let unwanted = unwanted_drivers(Path::new("/sys/class/drm"));
    if !unwanted.is_empty() && software_gpu::is_the_only_thread() {
        // SAFETY: there is no other thread to read the environment meanwhile.
        unsafe { env::set_var(DISABLED_DRIVERS, &unwanted) };
    }
}

/// Keeps what this module and [`software_gpu`] set for the graphics drivers from a program that may start others.
pub fn restore_environment(command: &mut std::process::Command) {
    software_gpu::restore_environment(command);
    if env::var(DISABLED_DRIVERS).is_ok_and(|value| value == unwanted_drivers(Path::new("/sys/class/drm"))) {
        command.env_remove(DISABLED_DRIVERS);
    }
}

/// Those of every other maker, when the machine started on a GPU that can draw the pet. Reading these wakes none.
fn unwanted_drivers(cards: &Path) -> String {
    let describe = |card: fs::DirEntry| {
        let read = |name| fs::read_to_string(card.path().join("device").join(name)).unwrap_or_default();
        (read("vendor").trim().to_owned(), read("boot_vga").trim() == "1")
    };
    let is_card = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with("renderD");
    let cards: Vec<_> = fs::read_dir(cards).into_iter().flatten().flatten().filter(is_card).map(describe).collect();
    let Some((first, _)) = cards.iter().find(|(maker, is_first)| *is_first && [INTEL, AMD].contains(&&**maker)) else {
        return String::new();
    };
    let others = DRIVERS.iter().filter(|(maker, _)| maker != first && cards.iter().any(|(other, _)| other == maker));
    others.map(|(_, names)| *names).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unwanted(cards: &[(&str, bool)]) -> String {
        let folder = tempfile::tempdir().unwrap();
        for (number, (maker, is_first)) in (128..).zip(cards) {
            let device = folder.path().join(format!("renderD{number}/device"));
            fs::create_dir_all(&device).unwrap();
            fs::write(device.join("vendor"), format!("{maker}\n")).unwrap();
            fs::write(device.join("boot_vga"), if *is_first { "1\n" } else { "0\n" }).unwrap();
        }
        unwanted_drivers(folder.path())
    }

    #[test]
    fn only_the_second_gpu_of_another_maker_is_left_out() {
        assert_eq!(unwanted(&[("0x10de", false), (INTEL, true)]), "*nvidia*,*nouveau*");
        assert_eq!(unwanted(&[(INTEL, true), (AMD, false)]), "*radeon*,*amd*");
        assert_eq!(unwanted(&[(AMD, true), (AMD, false)]), "");
        assert_eq!(unwanted(&[("0x10de", true), (AMD, false)]), "");
        assert_eq!(unwanted(&[("0x10de", false)]), "");
        assert_eq!(unwanted(&[]), "");
    }
}
