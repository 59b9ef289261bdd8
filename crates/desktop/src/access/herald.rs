//! The pet's state in words, and which calls for the user have been announced.

use std::collections::HashSet;

use codogotchi_core::activity::Activity;
use codogotchi_core::session::Source;
use codogotchi_core::situation::Situation;
use codogotchi_engine::SessionStatus;
use codogotchi_files::plain_text;
use codogotchi_store::sessions::SessionKey;
use jiff::Timestamp;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tidings {
    pub state: String,
    /// Who needs the user.
    pub call: Option<String>,
    /// The newest call and its number, from 1, while it lasts.
    pub announcement: Option<(u64, String)>,
}

type Alert = (SessionKey, Option<Timestamp>);

#[derive(Default)]
pub struct Herald {
    tidings: Tidings,
    announced: HashSet<Alert>,
    /// What the announcement is about, and whether it names projects.
    subject: Option<(Alert, bool)>,
    count: u64,
}

impl Herald {
    pub fn tidings(&self) -> &Tidings {
        &self.tidings
    }

    /// `needy` are the sessions that need the user, in the order that they are jumped to.
    pub fn follow(&mut self, situation: Situation, needy: Vec<&SessionStatus>, names: bool) {
        let alert = |session: &SessionStatus| (session.key.clone(), session.view.alert);
        let fresh: Vec<_> = needy.iter().copied().filter(|session| !self.announced.contains(&alert(session))).collect();
        self.announced = needy.iter().copied().map(alert).collect();
        if let Some(first) = fresh.first() {
            self.count += 1;
            self.subject = Some((alert(first), names));
            self.tidings.announcement = call(&fresh, names).map(|text| (self.count, text));
        } else if self.subject.take_if(|(alert, named)| !self.announced.contains(alert) || *named != names).is_some() {
            self.tidings.announcement = None;
        }
        self.tidings.call = call(&needy, names);
        let parts = [
            Some(doing(situation.activity)),
            situation.gate.map(|gate| format!("gate {}", gate.name().replace('_', " "))),
            situation.ghost.then(|| "a ghost".to_owned()),
            self.tidings.call.clone(),
        ];
        self.tidings.state = parts.into_iter().flatten().collect::<Vec<_>>().join("; ");
    }
}

fn call(needy: &[&SessionStatus], names: bool) -> Option<String> {
    let (first, others) = needy.split_first()?;
    let who = if let Source::Agent(agent) = first.key.source() { agent.title() } else { "A script" };
    let named =
        |(word, name): (&str, Option<&str>)| Some(format!(" {word} {:.40}", plain_text(name.filter(|_| names)?)));
    let place: String = [("in", first.project()), ("on", first.host())].into_iter().filter_map(named).collect();
    let more = (!others.is_empty()).then(|| format!(" (and {} more)", others.len()));
    let why = doing(first.view.activity);
    Some(format!("{who}{place} needs you: {why}{}", more.unwrap_or_default()))
}

fn doing(activity: Activity) -> String {
    match activity {
        Activity::Standby => "finished".to_owned(),
        Activity::Errored => "failed".to_owned(),
        Activity::GitOps => "using git".to_owned(),
        Activity::WebSearch => "searching the web".to_owned(),
        other => other.name().replace('_', " "),
    }
}
