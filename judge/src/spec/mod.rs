//! The input spec.
