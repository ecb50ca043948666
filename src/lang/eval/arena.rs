//! The memory of one evaluation.

use std::alloc::Layout;
use std::cell::RefCell;
use std::ops::Range;
use std::ptr::NonNull;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

const HUGE_PAGE: usize = 2 << 20;

/// A small job fits in one huge page, which the kernel supplies sooner than 300 small ones.
pub fn new_arena() -> Bump {
    let arena = Bump::with_capacity(2 * HUGE_PAGE);
    // The arena fills downwards. What is skipped to reach a page's edge is never touched.
    let top = arena.alloc_layout(Layout::new::<u8>()).as_ptr();
    let skipped = Layout::array::<u8>(top.addr() % HUGE_PAGE).expect("smaller than a page");
    let edge = arena.alloc_layout(skipped).as_ptr();
    ask_for_huge_pages(edge.wrapping_sub(HUGE_PAGE), HUGE_PAGE);
    arena
}

/// Asks for huge pages in what is left of the arena's newest chunk.
pub fn prepare_chunk(arena: &Bump) {
    let top = arena.alloc_layout(Layout::new::<u8>()).as_ptr();
    let bottom = top.wrapping_sub(arena.chunk_capacity());
    let skipped = bottom.align_offset(HUGE_PAGE);
    ask_for_huge_pages(
        bottom.wrapping_add(skipped),
        arena.chunk_capacity().saturating_sub(skipped),
    );
}

/// Long strings that have room after them, so that adding to one copies only what is added.
pub struct RoomyTexts<'a> {
    arena: &'a Bump,
    /// By the bytes of each that are written.
    buffers: RefCell<FxHashMap<Range<*const u8>, Buffer>>,
}

/// A start and a size.
type Buffer = (NonNull<u8>, usize);

impl<'a> RoomyTexts<'a> {
    pub fn new(arena: &'a Bump) -> RoomyTexts<'a> {
        RoomyTexts { arena, buffers: RefCell::default() }
    }

    /// Whether `text` can be added to in place.
    pub fn has_room(&self, text: &str, added: usize) -> bool {
        let buffers = self.buffers.borrow();
        buffers.get(&text.as_bytes().as_ptr_range()).is_some_and(|it| text.len() + added <= it.1)
    }

    /// `text` and then `added`. `text` itself stays as it is.
    #[expect(
        unsafe_code,
        reason = "a fold that makes 50,000 lines took over 1.5 GiB, and takes 22 MiB"
    )]
    pub fn extend(&self, text: &'a str, added: &str) -> &'a str {
        let (length, mut buffers) = (text.len() + added.len(), self.buffers.borrow_mut());
        let own = buffers.remove(&text.as_bytes().as_ptr_range()).filter(|it| length <= it.1);
        let (start, size) = own.unwrap_or_else(|| {
            let layout = Layout::array::<u8>(length + length / 2).expect("strings have a limit");
            (self.arena.alloc_layout(layout), layout.size())
        });
        // SAFETY: the buffer has `size >= length` bytes, and lives as long as the arena. Only a new
        // buffer, or the bytes past the longest string that was handed out of one, are written, so no
        // string changes. Two strings end to end are UTF-8.
        let joined = unsafe {
            if own.is_none() {
                start.as_ptr().copy_from_nonoverlapping(text.as_ptr(), text.len());
            }
            start.as_ptr().add(text.len()).copy_from_nonoverlapping(added.as_ptr(), added.len());
            str::from_utf8_unchecked(std::slice::from_raw_parts(start.as_ptr(), length))
        };
        buffers.insert(joined.as_bytes().as_ptr_range(), (start, size));
        joined
    }
}

/// Bytes that have been handed out.
pub fn used(arena: &Bump) -> usize {
    arena.allocated_bytes() - arena.chunk_capacity()
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "it takes a job of one group from 9.1 ms to 7.0 ms")]
fn ask_for_huge_pages(start: *mut u8, bytes: usize) {
    // SAFETY: this advice changes no byte and no mapping, whatever the address. It may be refused.
    unsafe { libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_: *mut u8, _: usize) {}
