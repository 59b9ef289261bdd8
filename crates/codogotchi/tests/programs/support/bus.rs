//! The tests' side of a private session bus: mock services, and calls to the pet's.

use codogotchi_testkit::{Sandbox, SessionBus, TIMEOUT};
use futures_lite::future::block_on;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::object_server::Interface;
use zbus::zvariant::{DynamicType, OwnedValue, Type};
use zbus::{Connection, connection};

pub struct Bus {
    pub connection: Connection,
    daemon: SessionBus,
}

impl Bus {
    pub fn start(sandbox: &Sandbox) -> Self {
        let daemon = SessionBus::start(sandbox);
        Self { connection: block_on(builder(&daemon).build()).unwrap(), daemon }
    }

    pub fn address(&self) -> &str {
        self.daemon.address()
    }

    /// The service lasts as long as the connection that is returned.
    pub fn serve(&self, name: &'static str, path: &'static str, service: impl Interface) -> Connection {
        block_on(builder(&self.daemon).serve_at(path, service).unwrap().name(name).unwrap().build()).unwrap()
    }

    /// `method` begins with its interface.
    pub fn call<R: DeserializeOwned + Type>(
        &self,
        name: &str,
        path: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<R> {
        let (interface, method) = method.rsplit_once('.').unwrap();
        let reply = block_on(self.connection.call_method(Some(name), path, Some(interface), method, arguments))?;
        reply.body().deserialize()
    }

    /// `property` begins with its interface.
    pub fn get<R: TryFrom<OwnedValue>>(&self, name: &str, path: &str, property: &str) -> Option<R> {
        let question = property.rsplit_once('.').unwrap();
        self.call::<OwnedValue>(name, path, "org.freedesktop.DBus.Properties.Get", &question).ok()?.try_into().ok()
    }
}

fn builder(daemon: &SessionBus) -> connection::Builder<'static> {
    connection::Builder::address(daemon.address()).unwrap().method_timeout(TIMEOUT)
}
