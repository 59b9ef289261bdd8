//! The pet's windows, one module a desktop.
