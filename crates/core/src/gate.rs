//! Delivery gates: moments that an orchestrator announces through `gate.json`.

crate::named_enum! {
    /// Declared in the published order of the SoA sheet's rows.
    pub enum Gate as "gate" {
        TicketStarted = "ticket_started",
        GreenTdd = "green_tdd",
        RedTdd = "red_tdd",
        OpenPr = "open_pr",
        AdversarialReview = "adversarial_review",
        PollReview = "poll_review",
        RecordReview = "record_review",
        Advance = "advance",
        TicketCompleted = "ticket_completed",
        ReviewClean = "review_clean",
    }
}

crate::named_enum! {
    /// Which gate each row of an SoA sheet shows.
    #[derive(Default)]
    pub enum SoaOrder as "SoA row order" {
        #[default]
        Published = "published",
        /// The macOS app and its art generator.
        App = "app",
    }
}

impl SoaOrder {
    pub const fn row(self, gate: Gate) -> u8 {
        const APP_ROWS: [u8; 10] = [0, 2, 1, 4, 3, 5, 7, 8, 9, 6];
        match self {
            Self::Published => gate as u8,
            Self::App => APP_ROWS[gate as usize],
        }
    }
}
