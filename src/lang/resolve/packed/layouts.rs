//! How each part of a program is packed. A field or a variant that is missing here does not compile.

use std::cell::Cell;
use std::path::Path;

use super::{Pack, Reader, Writer};
use crate::lang::resolve::ir::*;
use crate::lang::resolve::{Name, Text};
use crate::lang::source::{Site, normalize};

/// The fields, one after another.
macro_rules! structs {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl<'a> Pack<'a> for $name<'a> {
            fn pack(&self, out: &mut Writer) {
                $(self.$field.pack(out);)*
            }

            #[inline]
            fn unpack(input: &mut Reader<'_, 'a>) -> Self {
                $name { $($field: Pack::unpack(input)),* }
            }
        }
    )*};
}

/// The variant's number, and then its parts.
macro_rules! variants {
    ($type:ty: $($variant:ident $(($($part:ident),*))? $({ $($field:ident),* })?),* $(,)?) => {
        const _: () = {
            enum Tag { $($variant),* }

            impl<'a> Pack<'a> for $type {
                fn pack(&self, out: &mut Writer) {
                    match self {$(
                        Self::$variant $(($($part),*))? $({ $($field),* })? => {
                            out.number(Tag::$variant as usize);
                            $($(variants!(@pack out $part);)*)?
                            $($($field.pack(out);)*)?
                        }
                    )*}
                }

                #[inline]
                fn unpack(input: &mut Reader<'_, 'a>) -> Self {
                    match [$(Tag::$variant),*][usize::from(input.word())] {$(
                        Tag::$variant => Self::$variant
                            $(($(variants!(@unpack input $part)),*))?
                            $({ $($field: Pack::unpack(input)),* })?,
                    )*}
                }
            }
        };
    };
    (@pack $out:ident $part:ident) => { $part.pack($out) };
    (@unpack $input:ident $part:ident) => { Pack::unpack($input) };
}

/// What is reached in one way only, and so is packed where it stands.
macro_rules! references {
    ($($type:ty),*) => {$(
        impl<'a> Pack<'a> for &'a $type {
            fn pack(&self, out: &mut Writer) {
                (**self).pack(out);
            }

            fn unpack(input: &mut Reader<'_, 'a>) -> Self {
                input.arena.alloc(<$type>::unpack(input))
            }
        }
    )*};
}

/// What the steps of several fields may share, and must still share once it is unpacked. It is packed
/// after a 0 the first time, and is its place in the table from then on.
macro_rules! shared_references {
    ($($type:ty: $table:ident),*) => {$(
        impl<'a> Pack<'a> for &'a $type {
            fn pack(&self, out: &mut Writer) {
                let address = std::ptr::from_ref::<$type>(self).addr();
                let known = out.$table.get_index_of(&address);
                out.number(known.map_or(0, |index| index + 1));
                if known.is_none() {
                    (**self).pack(out);
                    out.$table.insert(address);
                }
            }

            fn unpack(input: &mut Reader<'_, 'a>) -> Self {
                if let Some(index) = input.number().checked_sub(1) {
                    return input.$table[index];
                }
                let new = &*input.arena.alloc(<$type>::unpack(input));
                input.$table.push(new);
                new
            }
        }
    )*};
}

/// `Type: |value, out| how to pack it, |input| how to unpack it;`
macro_rules! by_hand {
    ($($type:ty: |$value:pat_param, $out:ident| $pack:expr, |$input:ident| $unpack:expr;)*) => {$(
        impl<'a> Pack<'a> for $type {
            fn pack(&self, $out: &mut Writer) {
                let $value = self;
                $pack
            }

            #[inline]
            fn unpack($input: &mut Reader<'_, 'a>) -> Self {
                $unpack
            }
        }
    )*};
}

structs! {
    Program { slots, value }
    Expr { kind, site }
    Text { text, masked }
    Let { name, name_site, contract, value }
    Access { record, name, name_site, optional, is_routine }
    Call { callee, arguments }
    Argument { name, value }
    Function { parameters, result, body, site }
    Parameter { name, contract, default }
    Braces { site, is_path, slots, fields, patterns, computed, rules, open }
    Field { name, site, steps }
    Control { slot, reach, slots }
    Write { key, mode, value, site, reach, has_super, is_input, converts, memo }
    Rule { condition, message, subject, path, site, reach }
    Reach { outer, variables, whole, fields, others }
}

variants! { ExprKind<'a>:
    Error, Null, Bool(flag), Int(number), Float(number), Text(text), Typed(text, value),
    Template(pieces), Slot { up, index }, Field { up, index }, SelfRecord { up }, Primitive(number),
    Inputs, Import(import), List(elements), Braces(braces), Function(function), Let(binding), Lets(program),
    Control(value, is_condition), Access(access), Index(value, index), Call(call), Nullable(value),
    Negate(value), Not(value), Bound(test, limit), Binary(operator, left, right), If(parts),
}
variants! { Element<'a>: Value(value), If(condition, body), For(source, body) }
variants! { Step<'a>: Write(write), Rule(rule), Open, If(control, branches), For(control, body) }
variants! { Key<'a>: Named(name), Computed(name), Pattern { binds } }
variants! { Mode: Define, Default, Append, Remove, Contract, KeyContract, Descend, Unset, Override, Fallback }
variants! { ImportKind: Value, Text, Stdlib }
variants! { Operator: Arithmetic(operation), Compare(test), In, OrElse, Merge, Union, With, And, Or }
variants! { Arithmetic: Add, Subtract, Multiply, Divide, Remainder }
variants! { Comparison: Equal, NotEqual, Less, AtMost, Greater, AtLeast, Matches, NotMatches }

references!(Expr<'a>, Text<'a>, Import<'a>, Let<'a>, Access<'a>, Call<'a>, Function<'a>);
references!(Program<'a>);
references!(Braces<'a>, Element<'a>, Rule<'a>, Steps<'a>, [Steps<'a>; 2], [&'a Expr<'a>; 3]);
shared_references!(Write<'a>: writes, Control<'a>: controls);

by_hand! {
    bool: |flag, out| out.number(usize::from(*flag)), |input| input.word() != 0;
    u32: |number, out| out.number(*number as usize), |input| input.number() as u32;
    i64: |number, out| (*number as u32, (*number >> 32) as u32).pack(out),
        |input| i64::from(u32::unpack(input)) | i64::from(u32::unpack(input)) << 32;
    f64: |number, out| number.to_bits().cast_signed().pack(out),
        |input| f64::from_bits(i64::unpack(input).cast_unsigned());
    &'a str: |text, out| out.string(text), |input| input.string();
    Site: |site, out| out.number(site.number()), |input| input.first_site.after(input.number());
    Name<'a>: |name, out| {
        let (number, _) = out.names.insert_full(name.as_str().to_owned());
        out.number(number);
    }, |input| input.name();
    // A program's only `usize` is the number of a primitive.
    usize: |primitive, out| {
        let (number, _) = out.primitives.insert_full(*primitive);
        out.number(number);
    }, |input| input.library.primitives[input.number()];
    // The path is worked out now, from the stdlib's root, and not at each run.
    Import<'a>: |Import { path, kind }, out| match kind {
        ImportKind::Value => {
            let path = normalize(&out.folder.join(Path::new(path)));
            out.string(&path.to_string_lossy().replace('\\', "/"));
            ImportKind::Stdlib.pack(out);
        }
        _ => (*path, *kind).pack(out),
    }, |input| Import { path: input.string(), kind: Pack::unpack(input) };
}

/// The evaluator's notes start empty.
impl<'a, T: Default> Pack<'a> for Cell<T> {
    fn pack(&self, _: &mut Writer) {}

    fn unpack(_: &mut Reader<'_, 'a>) -> Self {
        Cell::default()
    }
}

impl<'a, T: Pack<'a>> Pack<'a> for Option<T> {
    fn pack(&self, out: &mut Writer) {
        self.is_some().pack(out);
        self.iter().for_each(|value| value.pack(out));
    }

    #[inline]
    fn unpack(input: &mut Reader<'_, 'a>) -> Self {
        bool::unpack(input).then(|| T::unpack(input))
    }
}

impl<'a, A: Pack<'a>, B: Pack<'a>> Pack<'a> for (A, B) {
    fn pack(&self, out: &mut Writer) {
        self.0.pack(out);
        self.1.pack(out);
    }

    fn unpack(input: &mut Reader<'_, 'a>) -> Self {
        (A::unpack(input), B::unpack(input))
    }
}

impl<'a, T: Pack<'a>, const N: usize> Pack<'a> for [T; N] {
    fn pack(&self, out: &mut Writer) {
        self.iter().for_each(|element| element.pack(out));
    }

    fn unpack(input: &mut Reader<'_, 'a>) -> Self {
        std::array::from_fn(|_| T::unpack(input))
    }
}

impl<'a, T: Pack<'a>> Pack<'a> for &'a [T] {
    fn pack(&self, out: &mut Writer) {
        out.number(self.len());
        self.iter().for_each(|element| element.pack(out));
    }

    #[inline]
    fn unpack(input: &mut Reader<'_, 'a>) -> Self {
        match input.number() {
            0 => &[],
            length => input.arena.alloc_slice_fill_with(length, |_| T::unpack(input)),
        }
    }
}
