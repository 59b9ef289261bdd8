//! The `motion` setting: full, reduced, or as the system asks.

crate::named_enum! {
    #[derive(Default)]
    pub enum Motion as "motion" {
        #[default]
        System = "system",
        Full = "full",
        Reduced = "reduced",
    }
}

impl Motion {
    pub fn is_reduced(self, system_reduces: bool) -> bool {
        self == Self::Reduced || self == Self::System && system_reduces
    }
}
