//! The platform's interface, and the application's surfaces in its terms.

pub use codogotchi_platform::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Pet,
    Overlay,
    Menu,
    Notice,
}

pub const PET: SurfaceId = SurfaceId(Role::Pet as u64);
pub const OVERLAY: SurfaceId = SurfaceId(Role::Overlay as u64);
pub const MENU: SurfaceId = SurfaceId(Role::Menu as u64);
pub const NOTICE: SurfaceId = SurfaceId(Role::Notice as u64);

impl Role {
    pub fn of(id: SurfaceId) -> Self {
        match id {
            PET => Self::Pet,
            OVERLAY => Self::Overlay,
            MENU => Self::Menu,
            _ => Self::Notice,
        }
    }

    pub fn spec(self) -> SurfaceSpec {
        let (kind, name) = match self {
            Self::Pet => (SurfaceKind::Draggable, "pet"),
            Self::Overlay => (SurfaceKind::Attached { parent: PET }, "overlay"),
            Self::Menu => (SurfaceKind::Popup { parent: PET }, "menu"),
            Self::Notice => (SurfaceKind::Attached { parent: PET }, "notice"),
        };
        SurfaceSpec { id: SurfaceId(self as u64), kind, name }
    }
}
