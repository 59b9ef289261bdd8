//! Makes the session bus's address hold for a bus that is started again on the same socket.

use std::{env, fs};

const VARIABLE: &str = "DBUS_SESSION_BUS_ADDRESS";

/// An address can name one run of the bus, by its `guid`, and the tray's library reads it from the environment itself.
///
/// Has no effect outside Linux, or once the process has a second thread.
#[expect(unsafe_code)]
pub fn accept_restarted_bus() {
    let Some(address) = env::var(VARIABLE).ok().as_deref().and_then(without_guid) else { return };
    if fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1) {
        // SAFETY: there is no other thread to read the environment meanwhile.
        unsafe { env::set_var(VARIABLE, address) };
    }
}

/// `None` unless it is one address, of a local socket, with a `guid`.
fn without_guid(address: &str) -> Option<String> {
    let options = address.strip_prefix("unix:").filter(|options| !options.contains(';'))?;
    let (guids, others): (Vec<_>, Vec<_>) = options.split(',').partition(|option| option.starts_with("guid="));
    (!guids.is_empty()).then(|| format!("unix:{}", others.join(",")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_guid_of_a_local_socket_is_dropped() {
        assert_eq!(without_guid("unix:path=/run/bus,guid=0123").as_deref(), Some("unix:path=/run/bus"));
        for address in ["unix:path=/run/bus", "tcp:port=1,guid=0123", "unix:path=/a,guid=01;unix:path=/b", ""] {
            assert_eq!(without_guid(address), None, "{address}");
        }
    }
}
