//! Unmaps the pages of the program's own file, most of which only its start has needed.

/// Linux maps up to 2 MiB around each page that runs, so a start leaves most of the file mapped. The pages stay in the
/// system's cache, which may now drop them first, and those that run again come back. Elsewhere this does nothing.
pub fn unmap() {
    #[cfg(target_os = "linux")]
    linux::unmap();
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
mod linux {
    use std::ffi::{c_int, c_void};
    use std::{ptr, slice};

    pub fn unmap() {
        // SAFETY: the callback has the signature that is asked for, and uses no data.
        unsafe { libc::dl_iterate_phdr(Some(unmap_read_only_segments), ptr::null_mut()) };
    }

    /// The first object is the program, and returning 1 leaves the libraries alone.
    unsafe extern "C" fn unmap_read_only_segments(object: *mut libc::dl_phdr_info, _: usize, _: *mut c_void) -> c_int {
        // SAFETY: the loader passes a valid description, which points to this many headers.
        let (base, segments) = unsafe {
            ((*object).dlpi_addr as usize, slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into()))
        };
        // SAFETY: sysconf only reads a setting.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        for segment in segments.iter().filter(|it| it.p_type == libc::PT_LOAD && it.p_flags & libc::PF_W == 0) {
            let start = base + segment.p_vaddr as usize;
            let first_page = start.next_multiple_of(page);
            let length = (start + segment.p_filesz as usize).saturating_sub(first_page) / page * page;
            // SAFETY: these whole pages were never writable, so each comes back from the file as it was.
            unsafe { libc::madvise(first_page as *mut c_void, length, libc::MADV_DONTNEED) };
        }
        1
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs::File;
    use std::hint::black_box;
    use std::os::unix::fs::FileExt;

    /// So large that nothing else that runs is near its middle.
    static CONSTANT: [u8; 8 << 20] = [7; 8 << 20];

    fn is_mapped(byte: &u8) -> bool {
        let (mut entry, page) = ([0; 8], std::ptr::from_ref(byte).addr() / rustix::param::page_size());
        File::open("/proc/self/pagemap").unwrap().read_exact_at(&mut entry, page as u64 * 8).unwrap();
        u64::from_ne_bytes(entry) >> 63 == 1
    }

    #[test]
    fn a_constant_is_unmapped_and_comes_back_unchanged() {
        let middle = &CONSTANT[CONSTANT.len() / 2];
        assert!(*black_box(middle) == 7 && is_mapped(middle));
        super::unmap();
        assert!(!is_mapped(middle));
        assert_eq!(*black_box(middle), 7);
    }
}
