//! The colours and text sizes: dark with a light rim, which stands out on light and dark desktops alike.

/// Red, green, blue and straight alpha.
pub type Colour = [u8; 4];

pub const BACKGROUND: Colour = [0x22, 0x24, 0x2E, 0xFB];
pub const RIM: Colour = [0x62, 0x67, 0x7D, 0xFF];
/// Behind what the pointer is on, and for rules and empty gauges.
pub const HIGHLIGHT: Colour = [0x3B, 0x3F, 0x50, 0xFF];
/// The empty part of a gauge, which must show on a highlight too.
pub const TRACK: Colour = [0x4C, 0x51, 0x66, 0xFF];
pub const TEXT: Colour = [0xF4, 0xF4, 0xF8, 0xFF];
pub const QUIET_TEXT: Colour = [0xA9, 0xAE, 0xC2, 0xFF];

pub const AMBER: Colour = [0xFF, 0xC5, 0x3D, 0xFF];
pub const RED: Colour = [0xFF, 0x6B, 0x6B, 0xFF];
pub const GREEN: Colour = [0x58, 0xD6, 0x8D, 0xFF];
pub const BLUE: Colour = [0x6C, 0xB4, 0xFF, 0xFF];

pub const TEXT_SIZE: f32 = 12.5;
pub const SMALL_TEXT_SIZE: f32 = 11.5;
