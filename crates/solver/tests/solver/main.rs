//! The tests that search. They are outside the crate, so that its vector code is compiled only once.

mod canonical;
mod checker;
mod deep;
mod engines;
mod explain;
mod model;
mod names;
mod parts;
