//! The input spec: parsing, validating, generating and shrinking.

mod errors;
mod examples;
mod generate;
mod guess;
mod shrink;
mod stronger;
mod validator;
