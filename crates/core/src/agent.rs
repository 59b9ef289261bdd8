//! The coding agents that can drive the pet.

crate::named_enum! {
    pub enum Agent as "agent" {
        ClaudeCode = "claude_code",
        Codex = "codex",
        Cursor = "cursor",
        Copilot = "copilot",
        VsCode = "vscode",
        Gemini = "gemini",
        Antigravity = "antigravity",
        OpenCode = "opencode",
        Pi = "pi",
    }
}

impl Agent {
    /// The name that its makers give it.
    pub const fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::Copilot => "Copilot CLI",
            Self::VsCode => "VS Code",
            Self::Gemini => "Gemini CLI",
            Self::Antigravity => "Antigravity",
            Self::OpenCode => "OpenCode",
            Self::Pi => "pi",
        }
    }
}
