//! What to do when drawing fails: try another API, wait and rebuild, or give up.

use std::time::Duration;

use codogotchi_render::{Api, RenderError};

use crate::error::DesktopError;

const FIRST_WAIT: Duration = Duration::from_millis(50);
const LONGEST_WAIT: Duration = Duration::from_millis(1500);
/// About a minute of trying, which outlasts a driver reset or a wake from sleep.
const MOST_FAILURES: u32 = 45;
/// A device that lasts this long has recovered.
const STEADY: Duration = Duration::from_secs(30);

#[derive(Debug, Default)]
pub struct Recovery {
    has_drawn: bool,
    failures: u32,
    retry_at: Duration,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Retry {
    /// At once, with any API but this.
    Without(Api),
    At(Duration),
}

impl Recovery {
    /// The time of the next try, while that is still ahead.
    pub fn wait(&self, now: Duration) -> Option<Duration> {
        Some(self.retry_at).filter(|&retry_at| retry_at > now)
    }

    pub fn succeeded(&mut self, now: Duration) {
        self.has_drawn = true;
        if now > self.retry_at + STEADY {
            self.failures = 0;
        }
    }

    /// Returns the error if there is no point in trying again. `api` is that of the device, if one had opened.
    pub fn failed(&mut self, now: Duration, error: DesktopError, api: Option<Api>) -> Result<Retry, DesktopError> {
        match (&error, api) {
            (DesktopError::Render(RenderError::NoSurface { .. } | RenderError::Lost(_)), Some(api))
                if !self.has_drawn =>
            {
                log::warn!("{error}; trying another graphics API");
                Ok(Retry::Without(api))
            }
            (DesktopError::Render(_) | DesktopError::Window(_), _)
                if self.has_drawn && self.failures < MOST_FAILURES =>
            {
                if self.failures == 0 {
                    log::warn!("{error}; starting the renderer again");
                }
                self.retry_at = now + FIRST_WAIT.saturating_mul(2_u32.saturating_pow(self.failures)).min(LONGEST_WAIT);
                self.failures += 1;
                Ok(Retry::At(self.retry_at))
            }
            _ => Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lost() -> DesktopError {
        RenderError::Lost("reset".into()).into()
    }

    #[test]
    fn an_api_that_never_drew_is_passed_over() {
        let mut recovery = Recovery::default();
        assert_eq!(recovery.failed(Duration::ZERO, lost(), Some(Api::Dx12)).unwrap(), Retry::Without(Api::Dx12));
        assert!(recovery.failed(Duration::ZERO, RenderError::NoAdapter { tried: vec![] }.into(), None).is_err());
    }

    #[test]
    fn a_lost_device_is_retried_within_two_seconds_but_not_for_ever() {
        let (mut recovery, mut now) = (Recovery::default(), Duration::ZERO);
        recovery.succeeded(now);
        for _ in 0..MOST_FAILURES {
            let Ok(Retry::At(retry_at)) = recovery.failed(now, lost(), Some(Api::Gl)) else { panic!("no wait") };
            assert!(retry_at > now && retry_at - now < Duration::from_secs(2));
            assert_eq!(recovery.wait(now), Some(retry_at));
            now = retry_at;
        }
        assert!(recovery.failed(now, lost(), Some(Api::Gl)).is_err());

        recovery.succeeded(now + 2 * STEADY);
        assert!(recovery.failed(now + 2 * STEADY, lost(), Some(Api::Gl)).is_ok());
    }
}
