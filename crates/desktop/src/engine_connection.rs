//! All that the application asks of the engine. No call waits for the disk or a file's lock.

use codogotchi_core::placement::Places;
use codogotchi_engine::{Action, ActionResult, EngineThread, Update};
use codogotchi_store::WindowReport;

pub trait EngineConnection {
    fn take_update(&self) -> Option<Update>;

    fn perform(&self, action: Action, reply: Box<dyn FnOnce(ActionResult) + Send>);

    fn report(&self, report: WindowReport);

    fn save_places(&self, places: Places);
}

impl EngineConnection for EngineThread {
    fn take_update(&self) -> Option<Update> {
        EngineThread::take_update(self)
    }

    fn perform(&self, action: Action, reply: Box<dyn FnOnce(ActionResult) + Send>) {
        self.handle().perform(action, reply);
    }

    fn report(&self, report: WindowReport) {
        self.handle().report(report);
    }

    fn save_places(&self, places: Places) {
        self.handle().save_places(places);
    }
}
