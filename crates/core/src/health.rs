//! Hearts: earned by activity and lost by neglect.
