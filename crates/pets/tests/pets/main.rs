//! Tests of loading, validating and authoring pets, on folders that the tests write.

mod author;
mod craft;
mod errors;
mod extras;
mod fixtures;
mod manifests;
mod profiles;
mod sheets;
