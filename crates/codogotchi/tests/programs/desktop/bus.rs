//! A private session bus that can start no service, and the desktop's side of it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use codogotchi_testkit::{Desk, Running};
use futures_lite::future::block_on;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::object_server::Interface;
use zbus::zvariant::{DynamicType, OwnedValue, Type};
use zbus::{Connection, connection};

pub struct Bus {
    pub address: String,
    pub connection: Connection,
    _daemon: Running,
}

impl Bus {
    /// It listens where a session's bus usually does, so the pet finds it with no variable set.
    pub fn start(desk: &Desk) -> Self {
        let address = format!("unix:path={}/bus", desk.home().display());
        let policy = r#"<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>"#;
        let config = desk.write("bus.conf", format!("<busconfig><listen>{address}</listen>{policy}</busconfig>"));
        let mut command = desk.command("dbus-daemon");
        command.args(["--nofork", "--print-address", "--config-file"]).arg(config);
        let mut daemon = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("dbus-daemon"));
        BufReader::new(daemon.0.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        Self { connection: block_on(builder(&address).build()).unwrap(), address, _daemon: daemon }
    }

    /// The service lasts as long as the connection that is returned.
    pub fn serve(&self, name: &'static str, path: &'static str, service: impl Interface) -> Connection {
        block_on(builder(&self.address).serve_at(path, service).unwrap().name(name).unwrap().build()).unwrap()
    }

    pub fn call<R: DeserializeOwned + Type>(
        &self,
        (name, path): (&str, &str),
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<R> {
        let (interface, method) = method.rsplit_once('.').unwrap();
        block_on(self.connection.call_method(Some(name), path, Some(interface), method, arguments))?
            .body()
            .deserialize()
    }

    pub fn get<R: TryFrom<OwnedValue>>(&self, object: (&str, &str), property: &str) -> Option<R> {
        let question = property.rsplit_once('.').unwrap();
        self.call::<OwnedValue>(object, "org.freedesktop.DBus.Properties.Get", &question).ok()?.try_into().ok()
    }
}

fn builder(address: &str) -> connection::Builder<'static> {
    connection::Builder::address(address).unwrap()
}
