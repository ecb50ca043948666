//! Grows the stack on demand, so that neither deep input nor a small thread can overflow it.

/// Chains of operators make deep trees, so every level of a walk over one goes through here.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

/// Runs work whose recursion is bounded, but too deep for a small thread or the end of a stack.
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(3 << 20, 8 << 20, work)
}
