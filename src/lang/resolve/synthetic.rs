//! Braces that nobody wrote: for inputs, for `Map`, and for records that Rust has made.

use std::cell::Cell;

use bumpalo::Bump;

use super::Name;
use super::ir::*;
use super::steps::path_level;
use crate::lang::source::Site;

impl Braces<'_> {
    pub fn empty(site: Site) -> Self {
        Braces {
            site,
            is_path: false,
            slots: &[],
            fields: &[],
            patterns: &[],
            computed: &[],
            rules: &[],
            open: &[],
        }
    }
}

/// Reads a slot of the frame that the braces are evaluated in, from inside their own frame.
pub fn outer_slot(arena: &Bump, index: usize, site: Site) -> &Expr<'_> {
    arena.alloc(Expr { kind: ExprKind::Slot { up: 1, index: index as u32 }, site })
}

fn write<'a>(key: Key<'a>, mode: Mode, value: &'a Expr<'a>, site: Site) -> Write<'a> {
    let reach = Reach { outer: true, ..Reach::default() };
    Write {
        key,
        mode,
        value,
        site,
        reach,
        has_super: false,
        is_input: false,
        converts: false,
        memo: Cell::new(None),
    }
}

fn alone<'a>(arena: &'a Bump, write: Write<'a>) -> Steps<'a> {
    arena.alloc([Step::Write(arena.alloc(write))])
}

/// `{ name = value, … }`, or with another mode `{ name: contract, … }`. The names must differ.
pub fn record<'a>(
    arena: &'a Bump,
    mode: Mode,
    fields: impl ExactSizeIterator<Item = (Name<'a>, Site, &'a Expr<'a>)>,
    site: Site,
) -> &'a Braces<'a> {
    let field = |(name, site, value)| Field {
        name,
        site,
        steps: alone(arena, write(Key::Named(name), mode, value, site)),
    };
    arena.alloc(Braces {
        fields: arena.alloc_slice_fill_iter(fields.map(field)),
        ..Braces::empty(site)
    })
}

/// The input `a.b.c = value`, where `mode` is for the last name and `on_the_way` for the others.
pub fn input<'a>(
    arena: &'a Bump,
    names: &[(Name<'a>, Site)],
    [on_the_way, mode]: [Mode; 2],
    value: &'a Expr<'a>,
) -> &'a Expr<'a> {
    names.iter().rev().enumerate().fold(value, |value, (depth, &(name, site))| {
        let mode = if depth == 0 { mode } else { on_the_way };
        let steps =
            alone(arena, Write { is_input: true, ..write(Key::Named(name), mode, value, site) });
        arena.alloc(Expr { kind: ExprKind::Braces(path_level(arena, steps, site)), site })
    })
}

/// `{ *: T }`, where `T` is the first slot of the frame that the braces are evaluated in.
pub fn map_of(arena: &Bump) -> &Braces<'_> {
    let element = outer_slot(arena, 0, Site::NONE);
    let patterns =
        alone(arena, write(Key::Pattern { binds: false }, Mode::Contract, element, Site::NONE));
    arena.alloc(Braces { patterns, ..Braces::empty(Site::NONE) })
}

/// The same braces of plain data, with each definition an input of this mode.
pub fn as_inputs<'a>(
    arena: &'a Bump,
    braces: &Braces<'a>,
    mode: Mode,
    converts: bool,
) -> &'a Braces<'a> {
    let convert = |step: &Step<'a>| match step {
        Step::Write(write) if write.mode == Mode::Define => {
            Step::Write(arena.alloc(Write { mode, is_input: true, converts, ..(*write).clone() }))
        }
        other => *other,
    };
    let field = |field: &Field<'a>| Field {
        steps: arena.alloc_slice_fill_iter(field.steps.iter().map(convert)),
        ..*field
    };
    arena.alloc(Braces {
        fields: arena.alloc_slice_fill_iter(braces.fields.iter().map(field)),
        ..*braces
    })
}
