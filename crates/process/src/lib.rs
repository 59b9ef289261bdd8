//! Who a process is, and when it ends.
