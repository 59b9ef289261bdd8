//! Sessions: one conversation of one agent each.
