//! Publishes an alert to the user's ntfy server and topic.

use std::io::ErrorKind;
use std::time::Duration;

use codogotchi_core::alert::{AlertKind, NtfySettings};
use codogotchi_core::overview::NotificationText;
use codogotchi_files::plain_text;
use ureq::http::Uri;
use ureq::{Agent, Error, Timeout};

use crate::AlertError;

/// For each step.
const STEP_TIMEOUT: Option<Duration> = Some(Duration::from_secs(10));
const TIMEOUT: Option<Duration> = Some(Duration::from_secs(30));

pub fn publish(settings: &NtfySettings, kind: AlertKind, text: &NotificationText) -> Result<(), AlertError> {
    let address = settings.server.as_deref().ok_or(AlertError::NtfyUnset { key: "ntfy.server" })?;
    let topic = settings.topic.as_deref().ok_or(AlertError::NtfyUnset { key: "ntfy.topic" })?;
    // A phone may deliver anything below `high` in silence.
    let (priority, emoji) = match kind {
        AlertKind::Asked => ("high", "raising_hand"),
        AlertKind::Failed => ("high", "x"),
        AlertKind::Finished => ("default", "white_check_mark"),
    };
    let mut request = http_client()
        .post(format!("{}/{topic}", address.trim_end_matches('/')))
        .header("Title", header_text(&plain_text(&text.summary)))
        .header("Priority", priority)
        .header("Tags", emoji);
    if let Some(token) = &settings.token {
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(AlertError::NtfyToken);
        }
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    let server = server_name(address);
    match request.send(plain_text(&text.body)) {
        Ok(response) if response.status().is_success() => Ok(()),
        Ok(response) => {
            let status = response.status().as_u16();
            Err(AlertError::NtfyRefused { server, status, remedy: remedy(status) })
        }
        Err(error) => Err(AlertError::NtfyUnreachable { server, cause: cause(&error), is_offline: is_offline(&error) }),
    }
}

/// It follows no redirect, which would take the topic and the token to a server that the user did not name.
fn http_client() -> Agent {
    let config = Agent::config_builder().tls_config(codogotchi_pets::tls_config());
    let config = config.max_redirects(0).http_status_as_error(false);
    let config = config.timeout_resolve(STEP_TIMEOUT).timeout_connect(STEP_TIMEOUT).timeout_global(TIMEOUT);
    config.user_agent(concat!("codogotchi/", env!("CARGO_PKG_VERSION"))).build().new_agent()
}

/// Without the name and password that the address may hold.
fn server_name(address: &str) -> String {
    let uri = address.parse::<Uri>().unwrap_or_default();
    let name = uri.authority().and_then(|authority| authority.as_str().rsplit('@').next());
    name.map_or_else(|| "the server".to_owned(), plain_text)
}

/// A header holds only ASCII, and ntfy decodes the rest as RFC 2047 has it.
fn header_text(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') && !text.contains("=?") {
        return text.to_owned();
    }
    let encode = |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("={byte:02X}") };
    format!("=?UTF-8?Q?{}?=", text.bytes().map(encode).collect::<String>())
}

const fn remedy(status: u16) -> &'static str {
    match status {
        300..=399 => "set ntfy.server to the address that it redirects to",
        401 | 403 => "set ntfy.token to a token that may write to the topic",
        429 => "it takes no more messages for now",
        500..=599 => "the fault is the server's",
        _ => "check that ntfy.server is the address of an ntfy server, without the topic",
    }
}

fn cause(error: &Error) -> String {
    match error {
        Error::Io(error) => error.to_string(),
        // These quote the address.
        Error::BadUri(_) | Error::Http(_) => "it is no address".to_owned(),
        other => plain_text(&other.to_string()),
    }
}

/// As just after a laptop wakes.
fn is_offline(error: &Error) -> bool {
    match error {
        Error::HostNotFound | Error::Timeout(Timeout::Resolve | Timeout::Connect) => true,
        Error::Io(error) => {
            let is_lookup = error.to_string().starts_with("failed to lookup address");
            // Windows' WSAHOST_NOT_FOUND and WSATRY_AGAIN.
            let is_windows_lookup = matches!(error.raw_os_error(), Some(11001 | 11002));
            let kinds = [ErrorKind::NetworkDown, ErrorKind::NetworkUnreachable, ErrorKind::HostUnreachable];
            is_lookup || is_windows_lookup || kinds.contains(&error.kind())
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text_in_a_header() {
        assert_eq!(header_text("shop needs you"), "shop needs you");
        assert_eq!(header_text("café 1"), "=?UTF-8?Q?caf=C3=A9=201?=");
        assert_eq!(header_text("=?a?="), "=?UTF-8?Q?=3D=3Fa=3F=3D?=");
        assert_eq!(header_text("a\r\nB: c"), "=?UTF-8?Q?a=0D=0AB=3A=20c?=");
    }

    #[test]
    fn messages_name_the_server_without_its_password() {
        assert_eq!(server_name("http://ann:secret@127.0.0.1:8080/ntfy/"), "127.0.0.1:8080");
    }

    #[test]
    fn only_what_surely_sent_nothing_is_worth_another_try() {
        let of_kind = |kind: ErrorKind| Error::Io(kind.into());
        assert!([Error::HostNotFound, of_kind(ErrorKind::NetworkUnreachable)].iter().all(is_offline));
        assert!(![Error::Timeout(Timeout::Global), of_kind(ErrorKind::ConnectionReset)].iter().any(is_offline));
    }
}
