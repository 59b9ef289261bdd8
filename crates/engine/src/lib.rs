//! The home folder, sessions and liveness as one headless loop.
