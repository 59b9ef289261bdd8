//! A named pipe. It refuses other machines, and cannot be made if its name is taken.

use std::io;

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericNamespaced, ListenerOptions};
pub use interprocess::local_socket::{Listener, Stream};
use interprocess::os::windows::local_socket::ListenerOptionsExt;
use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use widestring::u16cstr;

pub fn address(name: &str) -> String {
    name.to_owned()
}

pub fn listen(address: &str) -> io::Result<Listener> {
    // By default everyone may read a pipe. This gives all rights to its owner, and none to anyone else.
    let only_owner = SecurityDescriptor::deserialize(u16cstr!("D:P(A;;GA;;;OW)"))?;
    ListenerOptions::new()
        .name(address.to_ns_name::<GenericNamespaced>()?)
        .security_descriptor(only_owner)
        .create_sync()
}

pub fn accept(listener: &Listener) -> io::Result<Stream> {
    listener.accept()
}

pub fn connect(address: &str) -> io::Result<Stream> {
    Stream::connect(address.to_ns_name::<GenericNamespaced>()?)
}

/// A pipe lasts exactly as long as its listener.
pub fn exists(_address: &str) -> bool {
    true
}

pub fn remove(_address: &str) {}

/// The process at the other end. A pipe does not name its user, so that rests on its being the window's process.
pub fn peer_of_same_user(stream: &Stream) -> io::Result<Option<u32>> {
    Ok(stream.peer_creds()?.pid())
}
