//! Why a scene cannot be drawn.

const DRIVER_ADVICE: &str = if cfg!(any(windows, target_os = "macos")) {
    "update the graphics driver"
} else {
    "install a GL or Vulkan driver (on Debian or Ubuntu: apt install libegl1 libgl1-mesa-dri mesa-vulkan-drivers; \
     they work without a GPU)"
};

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("no graphics adapter works ({}); {DRIVER_ADVICE}", tried.join("; "))]
    NoAdapter { tried: Vec<String> },
    #[error("{adapter} cannot draw into a window: {cause}")]
    NoSurface { adapter: String, cause: String },
    #[error("an image of {width}x{height} pixels is larger than the {limit} a side that this graphics device allows")]
    TooLarge { width: u32, height: u32, limit: u32 },
    #[error("an image of {width}x{height} pixels came with {bytes} bytes")]
    WrongLength { width: u32, height: u32, bytes: usize },
    #[error("the graphics device was lost: {0}")]
    Lost(String),
}
