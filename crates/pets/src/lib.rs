//! Pet packages: manifests, sheets, atlases, validation and installation.
