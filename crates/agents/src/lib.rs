//! Coding agents: their payloads, their settings and the shell classifier.
