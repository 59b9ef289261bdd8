//! `pet add` from a TLS server on loopback. Only on Linux can a variable make the system trust its certificate.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::thread;

use codogotchi_testkit::{Sandbox, sandbox};
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::fixtures::*;

/// Answers each request with what `respond` makes of its path. Returns its address and its certificate.
fn serve(respond: impl Fn(&str) -> Vec<u8> + Send + 'static) -> (String, String) {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
    #[expect(deprecated, reason = "the provider that the product uses")]
    let config = ServerConfig::builder().with_no_client_auth().with_single_cert(vec![identity.cert.der().clone()], key);
    let (config, listener) = (Arc::new(config.unwrap()), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("https://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream = StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), socket);
            let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            if let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) {
                let _ = stream.write_all(&respond(path));
                stream.conn.send_close_notify();
                let _ = stream.flush();
            }
        }
    });
    (address, identity.cert.pem())
}

fn answer(status: &str, header: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {status}\r\nConnection: close\r\n{header}\r\n\r\n").as_bytes(), body].concat()
}

fn trusting(certificate: &str) -> Sandbox {
    let mut sandbox = sandbox!();
    let file = sandbox.write("roots.pem", certificate);
    sandbox.set_variable("SSL_CERT_FILE", file);
    sandbox.set_variable("TMPDIR", sandbox.home().join("."));
    sandbox
}

#[test]
fn a_download_follows_redirects_and_needs_no_length() {
    let (address, certificate) = serve(|path| {
        let zip = zip("", &pet("cat", if path == "/unmeasured" { 2 } else { 1 }), |_| {});
        match path {
            "/pets/cat/download" => answer("302 Found", "Location: /cat.zip\r\nContent-Length: 0", b""),
            "/cat.zip" => answer("200 OK", &format!("Content-Length: {}", zip.len()), &zip),
            _ => answer("200 OK", "Content-Type: application/zip", &zip),
        }
    });
    let sandbox = trusting(&certificate);
    for (path, version) in [("pets/cat/download", 1), ("unmeasured", 2)] {
        sandbox.ok(&["pet", "add", &format!("{address}/{path}")]);
        assert!(installed(&sandbox, "cat") == pet("cat", version));
    }
}

#[test]
fn a_lone_sheet_downloads_and_goes_by_its_address() {
    let (address, certificate) = serve(|_| answer("200 OK", "Server: test", &sheet(9, 1)));
    let sandbox = trusting(&certificate);
    sandbox.ok(&["pet", "add", &format!("{address}/pets/fern/spritesheet.webp?v=2")]);
    assert!(installed(&sandbox, "fern")[SHEET] == sheet(9, 1));
}

#[test]
fn a_download_that_is_unsafe_or_unsound_is_refused_and_leaves_nothing() {
    let plain = TcpListener::bind("127.0.0.1:0").unwrap();
    let plain_address = format!("http://{}/cat.zip", plain.local_addr().unwrap());
    let location = format!("Location: {plain_address}\r\nContent-Length: 0");
    let (address, certificate) = serve(move |path| {
        let zip = zip("", &pet("cat", 1), |_| {});
        match path {
            "/plain" => answer("302 Found", &location, b""),
            "/circle" => answer("302 Found", "Location: /circle\r\nContent-Length: 0", b""),
            "/short" => answer("200 OK", &format!("Content-Length: {}", zip.len()), &zip[..zip.len() / 2]),
            "/huge" => answer("200 OK", "Content-Length: 999999999", &zip),
            "/page" => answer("200 OK", "Content-Length: 6", b"<html>"),
            "/cat.zip" => answer("200 OK", "Server: test", &zip),
            _ => answer("404 Not Found", "Content-Length: 0", b""),
        }
    });
    let sandbox = trusting(&certificate);
    assert_refused(&sandbox, &plain_address, "not an HTTPS address");
    for (path, words) in [
        ("plain", "redirects to plain HTTP"),
        ("circle", "redirects"),
        ("short", "cut off"),
        ("huge", "128 MiB"),
        ("page", "web page"),
        ("gone", "404"),
    ] {
        assert_refused(&sandbox, &format!("{address}/{path}"), words);
    }
    plain.set_nonblocking(true).unwrap();
    assert!(plain.accept().is_err(), "something was asked for over plain HTTP");

    let stranger = trusting(&serve(|_| Vec::new()).1);
    assert_refused(&stranger, &format!("{address}/cat.zip"), "certificate");
    let said = sandbox.run(&["pet", "add", &format!("{address}/gone?token=secret")]).stderr;
    assert!(said.contains("/gone") && !said.contains("secret"), "{said}");
}
