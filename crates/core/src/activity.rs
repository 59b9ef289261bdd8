//! The activities that an agent can be at, such as reading or testing.

crate::named_enum! {
    #[derive(Default)]
    pub enum Activity as "activity" {
        #[default]
        Idle = "idle",
        Standby = "standby",
        Thinking = "thinking",
        Reading = "reading",
        Cramming = "cramming",
        Searching = "searching",
        WebSearch = "web_search",
        Implementing = "implementing",
        Editing = "editing",
        GitOps = "git_ops",
        Testing = "testing",
        Verifying = "verifying",
        Errored = "errored",
        WaitingForInput = "waiting_for_input",
    }
}

impl Activity {
    pub const fn is_busy(self) -> bool {
        !matches!(self, Self::Idle | Self::Standby | Self::Errored | Self::WaitingForInput)
    }
}
