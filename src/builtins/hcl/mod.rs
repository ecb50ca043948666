//! The primitives behind `stdlib/hcl/`: what HCL's functions and conversions mean to Nomad.
//!
//! Each takes its arguments unchecked and converts them itself. None reports a problem: it only
//! returns a fault, which `hcl.try` may catch.

mod arguments;
mod attempts;
mod conversions;
mod expressions;
mod sets;

use crate::eval::Primitive;

pub const GROUPS: &[&[Primitive]] = &[attempts::ALL, conversions::ALL, expressions::ALL, sets::ALL];
