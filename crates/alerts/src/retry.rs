//! Further tries of an alert that did not get out because the machine was offline.

use std::time::Duration;

use codogotchi_core::alert::{Alert, AlertSettings};
use jiff::Timestamp;

/// Before each further try.
pub const PAUSES: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(20)];

/// A burst for ntfy whose pause is over.
pub struct Retry {
    pub alerts: Vec<Alert>,
    pub earlier_tries: usize,
}

impl Retry {
    /// Its alerts that are still true and wanted, as `open` has them now: `presenting` may hide their names since.
    pub fn still_to_send<'a>(
        &self,
        open: impl Iterator<Item = &'a Alert>,
        settings: &AlertSettings,
        now: Timestamp,
    ) -> Vec<Alert> {
        if !settings.ntfy.is_wanted() || settings.do_not_disturb.is_on(now) {
            return Vec::new();
        }
        open.filter(|alert| self.alerts.iter().any(|tried| tried.is_same(alert))).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use codogotchi_core::alert::{AlertKind, DoNotDisturb};

    use super::*;

    #[test]
    fn only_what_is_still_open_and_wanted_is_tried_again() {
        let now = Timestamp::UNIX_EPOCH;
        let [answered, failed, newer] =
            [AlertKind::Asked, AlertKind::Failed, AlertKind::Finished].map(|kind| Alert::trial(kind, now));
        let retry = Retry { alerts: vec![answered, failed.clone()], earlier_tries: 1 };
        let mut without_name = failed;
        without_name.project = None;
        let open = [without_name, newer];

        let mut settings = AlertSettings::default();
        assert_eq!(retry.still_to_send(open.iter(), &settings, now), []);
        settings.ntfy.server = Some("http://127.0.0.1:1".into());
        settings.ntfy.topic = Some("topic".into());
        assert_eq!(retry.still_to_send(open.iter(), &settings, now), open[..1]);
        settings.do_not_disturb = DoNotDisturb::On;
        assert_eq!(retry.still_to_send(open.iter(), &settings, now), []);
    }
}
