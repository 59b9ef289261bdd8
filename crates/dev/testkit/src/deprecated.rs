//! Earlier names.

use crate::Sandbox;
use crate::sway::Sway;

impl Sway {
    #[deprecated(note = "use `with_removable_outputs`")]
    pub fn with_plugs(sandbox: Sandbox, outputs: usize) -> Self {
        Self::with_removable_outputs(sandbox, outputs)
    }

    #[deprecated(note = "use `send_command`")]
    pub fn order(&self, command: &str) {
        self.send_command(command);
    }

    #[deprecated(note = "use `add_taskbar`")]
    pub fn add_panel(&self, height: u32) {
        self.add_taskbar(height);
    }
}
