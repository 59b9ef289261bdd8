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
    api: Option<Api>,
    passed_over: Vec<Api>,
    has_drawn: bool,
    failures: u32,
    retry_at: Duration,
}

impl Recovery {
    pub fn passed_over(&self) -> &[Api] {
        &self.passed_over
    }

    pub fn trying(&mut self, api: Api) {
        self.api = Some(api);
    }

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

    /// Returns when to try again, or the error if there is no point.
    pub fn failed(&mut self, now: Duration, error: DesktopError) -> Result<Duration, DesktopError> {
        let api = self.api.take();
        match (&error, api) {
            (DesktopError::Render(RenderError::NoSurface { .. } | RenderError::Lost(_)), Some(api))
                if !self.has_drawn =>
            {
                log::warn!("{error}; trying another graphics API");
                self.passed_over.push(api);
                self.retry_at = now;
            }
            (DesktopError::Render(_) | DesktopError::Window(_), _)
                if self.has_drawn && self.failures < MOST_FAILURES =>
            {
                if self.failures == 0 {
                    log::warn!("{error}; starting the renderer again");
                }
                self.retry_at = now + FIRST_WAIT.saturating_mul(2_u32.saturating_pow(self.failures)).min(LONGEST_WAIT);
                self.failures += 1;
            }
            _ => return Err(error),
        }
        Ok(self.retry_at)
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
        recovery.trying(Api::Dx12);
        assert_eq!(recovery.failed(Duration::ZERO, lost()).unwrap(), Duration::ZERO);
        assert_eq!(recovery.passed_over(), [Api::Dx12]);
        assert!(recovery.failed(Duration::ZERO, RenderError::NoAdapter { tried: vec![] }.into()).is_err());
    }

    #[test]
    fn a_lost_device_is_retried_within_two_seconds_but_not_for_ever() {
        let (mut recovery, mut now) = (Recovery::default(), Duration::ZERO);
        recovery.succeeded(now);
        for _ in 0..MOST_FAILURES {
            let retry_at = recovery.failed(now, lost()).unwrap();
            assert!(retry_at > now && retry_at - now < Duration::from_secs(2));
            assert_eq!(recovery.wait(now), Some(retry_at));
            now = retry_at;
        }
        assert!(recovery.failed(now, lost()).is_err());
        assert!(recovery.passed_over().is_empty());

        recovery.succeeded(now + 2 * STEADY);
        assert!(recovery.failed(now + 2 * STEADY, lost()).is_ok());
    }
}
