//! Large arrays in pages of 2 MiB. Touching fresh pages of 4 KiB takes a fifth of the time to load
//! or check a large model, and many Linux systems give larger ones only when they are asked.

/// Asks for huge pages for a block that has just been allocated, if it is large. Returns the block.
#[cfg(target_os = "linux")]
#[inline]
pub fn advise(memory: *mut u8, size: usize) -> *mut u8 {
    const LEAST: usize = 4 << 20;
    /// A system with larger pages refuses the advice, and needs it less.
    const PAGE: usize = 4096;
    if size >= LEAST {
        // All of its pages, or the mapping would be split and could not grow in place.
        let lead = memory.addr() % PAGE;
        // SAFETY: the range is mapped, as the block lies in each of its pages, and this advice changes no contents.
        _ = unsafe {
            rustix::mm::madvise(
                memory.wrapping_sub(lead).cast(),
                lead + size,
                rustix::mm::Advice::LinuxHugepage,
            )
        };
    }
    memory
}

#[cfg(not(target_os = "linux"))]
pub fn advise(memory: *mut u8, _: usize) -> *mut u8 {
    memory
}
