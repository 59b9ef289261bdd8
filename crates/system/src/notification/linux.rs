//! Notifications on Linux, through the freedesktop service.

use std::collections::HashMap;

use futures_lite::StreamExt;
use futures_lite::future::block_on;
use zbus::names::OwnedUniqueName;
use zbus::zvariant::Value;
use zbus::{Connection, Message, MessageStream, Task};

use super::{Content, OnClick, TIMEOUT};

const SERVICE: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";
const APP: &str = "codogotchi";
const REPLACES_NONE: u32 = 0;
const USUAL_TIMEOUT: i32 = -1;
const NO_TIMEOUT: i32 = 0;
/// The action of a click on the notification itself, and its label where a desktop lists it.
const CLICK: [&str; 2] = ["default", "Go there"];

/// The connection stays open, because clicks are sent to it and GNOME removes the notification when it closes.
pub struct Shown {
    bus: Connection,
    /// The id means nothing to a service that has started since.
    service: Option<OwnedUniqueName>,
    id: u32,
    _clicks: Task<()>,
}

pub fn send(content: &Content) -> zbus::Result<()> {
    block_on(async { post(&connect().await?, content, &[]).await.map(drop) })
}

pub fn show(content: &Content, on_click: OnClick) -> zbus::Result<Shown> {
    block_on(async {
        let bus = connect().await?;
        let rule = format!("type='signal',interface='{SERVICE}',member='ActionInvoked'");
        let mut signals = MessageStream::for_match_rule(rule.as_str(), &bus, None).await?;
        let reply = post(&bus, content, &CLICK).await?;
        let (service, id) = (sender(&reply), reply.body().deserialize::<u32>()?);
        let expected = (service.clone(), Some((id, CLICK[0].to_owned())));
        let listen = async move {
            while let Some(Ok(signal)) = signals.next().await {
                if (sender(&signal), signal.body().deserialize::<(u32, String)>().ok()) == expected {
                    on_click();
                }
            }
        };
        Ok(Shown { _clicks: bus.executor().spawn(listen, "clicks on a notification"), bus, service, id })
    })
}

impl Shown {
    /// It may have been closed already, which the service answers with an error.
    pub fn withdraw(self) {
        let service = self.service.as_ref().map_or(SERVICE, |name| name.as_str());
        let _ = block_on(self.bus.call_method(Some(service), PATH, Some(SERVICE), "CloseNotification", &self.id));
    }
}

async fn connect() -> zbus::Result<Connection> {
    zbus::connection::Builder::session()?.method_timeout(TIMEOUT).build().await
}

async fn post(bus: &Connection, content: &Content, actions: &[&str]) -> zbus::Result<Message> {
    // Unlike the summary, the body is markup.
    let body = super::escape_markup(&content.body);
    let hints = HashMap::from([("desktop-entry", Value::from(APP))]);
    let timeout = if content.stays { NO_TIMEOUT } else { USUAL_TIMEOUT };
    let arguments = (APP, REPLACES_NONE, APP, &content.summary, body, actions, hints, timeout);
    bus.call_method(Some(SERVICE), PATH, Some(SERVICE), "Notify", &arguments).await
}

fn sender(message: &Message) -> Option<OwnedUniqueName> {
    message.header().sender().map(|name| name.to_owned().into())
}
