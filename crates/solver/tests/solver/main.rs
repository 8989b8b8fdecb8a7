//! The tests that search. They are outside the crate, so that its vector code is compiled only once.

mod engines;
mod model;
mod parts;
