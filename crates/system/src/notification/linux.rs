//! Notifications on Linux, through the freedesktop service.

use std::collections::HashMap;

use zbus::zvariant::Value;

use super::TIMEOUT;

const SERVICE: &str = "org.freedesktop.Notifications";
const APP: &str = "codogotchi";
const REPLACES_NONE: u32 = 0;
const USUAL_TIMEOUT: i32 = -1;

pub fn send(summary: &str, body: &str) -> zbus::Result<()> {
    // Unlike the summary, the body is markup.
    let body = body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let hints = HashMap::from([("desktop-entry", Value::from(APP))]);
    let arguments = (APP, REPLACES_NONE, APP, summary, body, Vec::<&str>::new(), hints, USUAL_TIMEOUT);
    futures_lite::future::block_on(async {
        let bus = zbus::connection::Builder::session()?.method_timeout(TIMEOUT).build().await?;
        bus.call_method(Some(SERVICE), "/org/freedesktop/Notifications", Some(SERVICE), "Notify", &arguments).await?;
        Ok(())
    })
}
