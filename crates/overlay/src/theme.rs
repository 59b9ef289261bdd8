//! One dark look with a light rim, which stands out on light and dark desktops alike.

/// Red, green, blue and straight alpha.
pub type Colour = [u8; 4];

pub const PANEL: Colour = [0x22, 0x24, 0x2E, 0xF5];
pub const RIM: Colour = [0x62, 0x67, 0x7D, 0xFF];
pub const TEXT: Colour = [0xF4, 0xF4, 0xF8, 0xFF];
pub const QUIET_TEXT: Colour = [0xA9, 0xAE, 0xC2, 0xFF];

pub const TEXT_SIZE: f32 = 12.5;
