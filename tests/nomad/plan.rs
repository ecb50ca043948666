//! `jobc plan` and `jobc diff` beside the plans of a server whose allocations are alive.

mod command;
mod mutations;
