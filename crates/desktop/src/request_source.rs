//! Where the application gets the text of requests, and gives their answers. No call waits for another program.

use codogotchi_core::request::{Answer, Request, RequestId};
use codogotchi_requests::Requests;

pub trait RequestSource {
    fn take_changed(&self) -> Option<Vec<Request>>;

    fn answer(&self, id: RequestId, answer: Answer);
}

impl RequestSource for Requests {
    fn take_changed(&self) -> Option<Vec<Request>> {
        Requests::take_changed(self)
    }

    fn answer(&self, id: RequestId, answer: Answer) {
        Requests::answer(self, id, answer);
    }
}
