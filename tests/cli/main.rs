//! The program as its users meet it.

mod ablate;
mod archives;
mod check;
mod commands;
mod counts;
mod explain;
mod groups;
mod input;
mod kinds;
mod leaderboard;
mod long_runs;
mod outside;
mod rate;
mod released_library;
mod released_runs;
mod reports;
mod run;
mod shared;
mod solve;
mod support;
mod system;
mod timing;
mod trend;
mod tutorials;
