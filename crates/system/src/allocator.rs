//! Makes glibc's allocator give memory back. With any other allocator these do nothing.

/// After freeing one large block, glibc keeps later ones of that size for itself, which would leave each decoded
/// sheet resident for good. A fixed threshold turns that off.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    // SAFETY: mallopt takes two integers and changes only a setting of the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 512 * 1024);
    }
}

/// Gives back the gaps that compiling shaders and decoding leave in the heap, about a megabyte.
pub fn return_free_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    // SAFETY: malloc_trim touches only memory that is already free, under the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
