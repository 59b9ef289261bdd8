mod author;
mod craft;
mod dialects;
mod extras;
mod fixtures;
mod profiles;
mod refusals;
mod sheets;
