//! The one running window, and requests to it.

use std::time::Duration;

use codogotchi_store::{Instance, Request, Stopped, Window, send, stop};

use crate::new_home;

#[test]
fn there_is_one_window_at_a_time() {
    let (_parent, home) = new_home();
    let first = Instance::acquire(&home).unwrap().unwrap();
    assert!(Instance::acquire(&home).unwrap().is_none());
    assert_eq!(Window::find(&home).unwrap().process.unwrap().pid(), std::process::id());
    drop(first);
    assert_eq!(Window::find(&home), None);
    assert!(Instance::acquire(&home).unwrap().is_some());
}

#[test]
fn requests_arrive_once_in_order_and_never_at_a_later_window() {
    let (_parent, home) = new_home();
    assert!(!send(&home, Request::Show).unwrap());
    let first = Instance::acquire(&home).unwrap().unwrap();
    assert!(send(&home, Request::Show).unwrap() && send(&home, Request::Hide).unwrap());
    assert_eq!([first.take_requests(), first.take_requests()], [vec![Request::Show, Request::Hide], vec![]]);
    assert_eq!(stop(&home, Duration::ZERO).unwrap(), Stopped::StillRuns(Some(std::process::id())));
    drop(first);
    assert_eq!(Instance::acquire(&home).unwrap().unwrap().take_requests(), []);
}

#[cfg(unix)]
#[test]
fn a_window_whose_folder_was_replaced_takes_the_lock_again_unless_another_has() {
    let (_parent, home) = new_home();
    let replace = || std::fs::remove_dir_all(home.path()).and_then(|()| std::fs::create_dir(home.path())).unwrap();
    let mut first = Instance::acquire(&home).unwrap().unwrap();
    replace();
    assert!(first.renew() && Window::find(&home).is_some());
    replace();
    let _second = Instance::acquire(&home).unwrap().unwrap();
    assert!(!first.renew());
    drop(first);
    assert!(Window::find(&home).is_some());
}
