//! Unpacks programs into an evaluation's arena.

use bumpalo::Bump;

use super::{LONG, Pack};
use crate::lang::resolve::ir::{Control, Program, Write};
use crate::lang::resolve::{Name, Names};
use crate::lang::source::Site;

/// What the packed files share.
pub struct Library {
    pub strings: &'static str,
    /// Every name, end to end, and where each starts. The last start is their end.
    pub names: &'static str,
    pub name_starts: &'static [u32],
    /// The evaluator's number for each primitive that is used.
    pub primitives: &'static [usize],
}

pub struct Reader<'r, 'a> {
    pub(super) arena: &'a Bump,
    pub(super) library: &'r Library,
    pub(super) first_site: Site,
    pub(super) writes: Vec<&'a Write<'a>>,
    pub(super) controls: Vec<&'a Control<'a>>,
    words: std::slice::Iter<'static, [u8; 2]>,
    names: &'r Names<'a>,
    interned: &'r mut [Option<Name<'a>>],
}

impl Library {
    /// `interned` starts empty, and keeps the library's names from one file to the next.
    pub fn unpack<'a>(
        &self,
        code: &'static [u8],
        first_site: Site,
        arena: &'a Bump,
        names: &Names<'a>,
        interned: &mut Vec<Option<Name<'a>>>,
    ) -> &'a Program<'a> {
        if interned.is_empty() {
            interned.resize(self.name_starts.len(), None);
            names.reserve(interned.len());
        }
        let (words, writes, controls) = (code.as_chunks().0.iter(), Vec::new(), Vec::new());
        let mut reader =
            Reader { arena, library: self, first_site, writes, controls, words, names, interned };
        arena.alloc(Program::unpack(&mut reader))
    }
}

impl<'a> Reader<'_, 'a> {
    #[inline(always)]
    pub(super) fn word(&mut self) -> u16 {
        u16::from_le_bytes(*self.words.next().expect("the build script packs whole programs"))
    }

    #[inline(always)]
    pub(super) fn number(&mut self) -> usize {
        match self.word() {
            LONG => usize::from(self.word()) | usize::from(self.word()) << 16,
            word => word.into(),
        }
    }

    pub(super) fn string(&mut self) -> &'static str {
        let start = self.number();
        &self.library.strings[start..start + self.number()]
    }

    #[inline]
    pub(super) fn name(&mut self) -> Name<'a> {
        let number = self.number();
        *self.interned[number].get_or_insert_with(|| {
            let starts = self.library.name_starts;
            let range = starts[number] as usize..starts[number + 1] as usize;
            self.names.intern(&self.library.names[range])
        })
    }
}
