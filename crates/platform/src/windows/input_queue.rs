//! Carries input from window procedures, which Windows may call at any time, to the event loop on the same thread.

use std::cell::RefCell;

use crate::interface::{Input, Waker};

thread_local! {
    static INPUTS: RefCell<Vec<Input>> = const { RefCell::new(Vec::new()) };
    static WAKER: RefCell<Option<Waker>> = const { RefCell::new(None) };
}

pub fn set_waker(waker: Waker) {
    WAKER.set(Some(waker));
}

pub fn post(input: Input) {
    INPUTS.with_borrow_mut(|inputs| inputs.push(input));
    // A message can arrive in the middle of a step, after which the loop would sleep.
    if let Some(waker) = WAKER.with_borrow(Option::clone) {
        waker();
    }
}

pub fn take() -> Vec<Input> {
    INPUTS.take()
}
