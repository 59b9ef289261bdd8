//! The hook's end, which speaks only to the running pet.

use std::path::Path;

use codogotchi_core::request::Answer;
use codogotchi_process::{ProcessId, lineage, program_path};
use codogotchi_store::{Home, Window};

use crate::message::{self, Submission};
use crate::{ADDRESS_FILE, AddressFile, SocketError, os};

const PROGRAM: &str = "codogotchi";

pub struct PetConnection {
    stream: os::Stream,
    pet: ProcessId,
}

impl PetConnection {
    /// Any program of the user's can write the files that name the socket, so the OS is asked who is at its end.
    pub fn open(home: &Home) -> Result<Self, SocketError> {
        let pet = Window::find(home).and_then(|window| window.process).ok_or(SocketError::NoPet)?;
        let AddressFile { address } = home.load(ADDRESS_FILE).ok_or(SocketError::NoPet)?;
        let stream = os::connect(&address)?;
        let listener = os::peer_of_same_user(&stream)?.ok_or(SocketError::NotTrusted("it is another user's"))?;
        if ProcessId::of(listener).as_ref() != Some(&pet) {
            return Err(SocketError::NotTrusted("it is not the window's process"));
        }
        if !program_path(listener).is_some_and(|path| is_our_program(&path)) {
            return Err(SocketError::NotTrusted("it is another program"));
        }
        Ok(Self { stream, pet })
    }

    /// A pet that the agent runs may be on a display of the agent's own.
    pub fn refuse_if_run_by(self, agent: &ProcessId) -> Result<Self, SocketError> {
        if lineage(self.pet.pid()).contains(&agent.pid()) {
            return Err(SocketError::NotTrusted("the agent itself runs it"));
        }
        Ok(self)
    }

    /// It can block for as long as the pet is frozen.
    pub fn submit(&self, submission: &Submission) -> Result<(), SocketError> {
        message::write(&self.stream, submission)
    }

    /// `None` if the pet has none to give.
    pub fn await_answer(self) -> Result<Option<Answer>, SocketError> {
        message::read(&self.stream)
    }
}

fn is_our_program(path: &Path) -> bool {
    // Linux marks the path of a program that has been upgraded while it runs.
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(" (deleted)").trim_end_matches(".exe") == PROGRAM
}

#[cfg(test)]
mod tests {
    use codogotchi_store::Instance;

    use super::*;
    use crate::Server;

    #[test]
    fn the_lock_and_the_files_do_not_make_a_program_the_pet() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let _server = Server::start(&home, drop).unwrap();
        assert!(matches!(PetConnection::open(&home), Err(SocketError::NoPet)));
        let _instance = Instance::acquire(&home).unwrap().unwrap();
        assert!(matches!(PetConnection::open(&home), Err(SocketError::NotTrusted("it is another program"))));
    }

    #[test]
    fn our_program_is_known_by_its_file() {
        for path in ["/usr/bin/codogotchi", "/usr/bin/codogotchi (deleted)", "/bin/Codogotchi.EXE"] {
            assert!(is_our_program(path.as_ref()), "{path}");
        }
        assert!(!is_our_program("/codogotchi/python3".as_ref()) && !is_our_program("/codogotchi-hook".as_ref()));
    }
}
