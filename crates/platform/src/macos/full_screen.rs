//! Which monitor a full-screen app fills. It calls no OS function, so it is tested on every system.

use codogotchi_core::geometry::{Desktop, Rect};

/// `windows` are the app's, from front to back.
///
/// A full-screen window is as wide as its monitor, but a notch or a toolbar that is a window of its own makes it
/// shorter. Without such a window, as during the animation, the largest one decides.
pub fn monitor_filled(windows: &[Rect<i32, Desktop>], monitors: &[Rect<i32, Desktop>]) -> Option<Rect<i32, Desktop>> {
    let overlaps = || {
        let pairs = windows.iter().flat_map(|window| monitors.iter().map(move |monitor| (window, monitor)));
        pairs.filter_map(|(window, monitor)| Some((window.intersection(monitor)?, *monitor)))
    };
    let filled =
        overlaps().find(|(part, monitor)| part.width() == monitor.width() && part.height() > monitor.height() / 2);
    filled.or_else(|| overlaps().max_by_key(|(part, _)| part.to_i64().area())).map(|(_, monitor)| monitor)
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::rect;

    use super::*;

    const LAPTOP: Rect<i32, Desktop> = rect(0, 0, 1512, 982);
    const EXTERNAL: Rect<i32, Desktop> = rect(1512, -200, 2560, 1440);

    #[test]
    fn a_film_counts_for_the_monitor_that_it_is_on() {
        let filled = |windows: &[_]| monitor_filled(windows, &[LAPTOP, EXTERNAL]);
        let (playlist, below_notch, toolbar) = (rect(50, 50, 900, 800), rect(0, 37, 1512, 945), rect(0, 0, 1512, 80));
        assert_eq!(filled(&[EXTERNAL]), Some(EXTERNAL));
        assert_eq!(filled(&[playlist, toolbar, EXTERNAL]), Some(EXTERNAL));
        assert_eq!(filled(&[below_notch, EXTERNAL]), Some(LAPTOP));
        assert_eq!(filled(&[playlist, rect(1512, -200, 1274, 1440)]), Some(EXTERNAL));
        assert_eq!(filled(&[rect(-900, 0, 800, 600)]), None);
        assert_eq!(filled(&[]), None);
    }
}
