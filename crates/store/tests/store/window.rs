//! The one running window, requests to it, and its place.

use std::time::Duration;

use codogotchi_core::placement::Places;
use codogotchi_store::{Instance, Request, Stopped, Window, problems_with_files, send, stop};
use serde_json::json;

use crate::{new_home, put};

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

#[test]
fn a_wrong_place_costs_only_itself() {
    let (_parent, home) = new_home();
    let good = json!({"monitors": "a", "x": 1, "y": 2, "width": 3, "height": 4});
    put(&home, "place.json", &json!({"places": [{"monitors": "b", "x": "left"}, good]}).to_string());
    assert_eq!(json!(home.load::<Places>("place.json")), json!({"places": [good]}));
    assert_eq!(problems_with_files(&home).len(), 1);
}
