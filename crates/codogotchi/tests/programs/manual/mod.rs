//! The manual as a whole: its generated tables, and its links. The samples of a page are run beside its topic's tests.

mod agents;
mod commands;
mod generated;
mod links;
mod pets;
mod settings;
mod table;
