//! Keeps a program with its own copy of glibc from loading the system's modules for users, which can crash it.

use std::env;
use std::ffi::{c_char, c_int};

#[expect(unsafe_code)]
// SAFETY: this is the declaration in glibc's `nss.h`.
unsafe extern "C" {
    fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
}

/// The user is looked up only for want of `HOME`, and from now on only in `/etc/passwd`.
#[expect(unsafe_code)]
pub fn load_no_user_lookup_modules() {
    if env::var_os("HOME").is_none_or(|home| home.is_empty()) {
        // SAFETY: both strings are static and end in NUL.
        unsafe { __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr()) };
    }
}
