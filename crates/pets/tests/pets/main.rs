mod dialects;
mod fixtures;
mod refusals;
mod sheets;
