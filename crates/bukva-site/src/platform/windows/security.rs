//! Security descriptors, which hold a file's owner and its access list.
//!
//! `SetNamedSecurityInfoW` would add the folder's entries to a list, and so could open a private
//! file to others. The older functions here copy it as it is.

#![allow(unsafe_code)]

use std::os::windows::ffi::OsStrExt;
use std::path::Path;

use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION as LIST, GROUP_SECURITY_INFORMATION as GROUP, GetFileSecurityW,
    OWNER_SECURITY_INFORMATION as OWNER, SetFileSecurityW,
};

/// Copies what it may. FAT has no descriptors, and only an administrator can give a file away.
pub(super) fn copy(from: &Path, to: &Path) {
    let Some(mut descriptor) = read(from) else { return };
    // Each part is set alone, so that a refusal of one does not stop the next.
    for part in [GROUP, OWNER, LIST] {
        // SAFETY: the path ends with NUL, and Windows itself wrote the descriptor.
        unsafe { SetFileSecurityW(wide(to).as_ptr(), part, descriptor.as_mut_ptr().cast()) };
    }
}

/// The descriptor is kept in words, as it must be aligned.
fn read(path: &Path) -> Option<Vec<u32>> {
    let (path, mut words, mut needed) = (wide(path), Vec::<u32>::new(), 0);
    loop {
        let (start, size) = (words.as_mut_ptr().cast(), size_of_val(&*words) as u32);
        // SAFETY: the path ends with NUL, and the buffer has `size` bytes.
        if unsafe {
            GetFileSecurityW(path.as_ptr(), OWNER | GROUP | LIST, start, size, &mut needed)
        } != 0
        {
            return Some(words);
        }
        if needed <= size {
            return None;
        }
        words.resize(needed.div_ceil(4) as usize, 0);
    }
}

fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use windows_sys::Win32::Security::{
        InitializeSecurityDescriptor, SECURITY_DESCRIPTOR, SetSecurityDescriptorDacl,
    };

    use super::*;

    #[test]
    fn an_access_list_is_copied() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
        [&old, &new].iter().for_each(|path| fs::write(path, "").unwrap());
        let mut open_to_all = SECURITY_DESCRIPTOR::default();
        let descriptor = (&raw mut open_to_all).cast();
        // SAFETY: the descriptor is initialised first, and the path ends with NUL.
        unsafe {
            InitializeSecurityDescriptor(descriptor, 1);
            SetSecurityDescriptorDacl(descriptor, 1, std::ptr::null(), 0);
            SetFileSecurityW(wide(&old).as_ptr(), LIST, descriptor);
        }
        assert_ne!(read(&old).unwrap(), read(&new).unwrap());
        copy(&old, &new);
        assert_eq!(read(&old), read(&new));
    }
}
