//! Security descriptors, which hold a file's owner and its access list.

#![allow(unsafe_code)]

use std::os::windows::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{ERROR_SUCCESS, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    GetNamedSecurityInfoW, SE_FILE_OBJECT, SetNamedSecurityInfoW,
};
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION as LIST, GROUP_SECURITY_INFORMATION as GROUP,
    GetSecurityDescriptorControl, OWNER_SECURITY_INFORMATION as OWNER,
    PROTECTED_DACL_SECURITY_INFORMATION as PROTECTED, SE_DACL_PROTECTED,
    UNPROTECTED_DACL_SECURITY_INFORMATION as UNPROTECTED,
};

/// Copies what it may. FAT has no descriptors, and only an administrator can give a file away.
pub(super) fn copy(from: &Path, to: &Path) {
    let [from, to] =
        [from, to].map(|path| Vec::from_iter(path.as_os_str().encode_wide().chain([0])));
    let (mut owner, mut group, mut list) = (null_mut(), null_mut(), null_mut());
    let (mut descriptor, mut control, mut revision) = (null_mut(), 0, 0);
    // SAFETY: both paths end with NUL. `owner`, `group` and `list` point into `descriptor`, which is
    // used only if it was read, and is freed last.
    unsafe {
        let status = GetNamedSecurityInfoW(
            from.as_ptr(),
            SE_FILE_OBJECT,
            OWNER | GROUP | LIST,
            &mut owner,
            &mut group,
            &mut list,
            null_mut(),
            &mut descriptor,
        );
        if status != ERROR_SUCCESS {
            return;
        }
        GetSecurityDescriptorControl(descriptor, &mut control, &mut revision);
        // A protected list inherits nothing from the folder.
        let inheritance = if control & SE_DACL_PROTECTED == 0 { UNPROTECTED } else { PROTECTED };
        // Each part is set alone, so that a refusal of one does not stop the next.
        for part in [LIST | inheritance, GROUP, OWNER] {
            SetNamedSecurityInfoW(to.as_ptr(), SE_FILE_OBJECT, part, owner, group, list, null());
        }
        LocalFree(descriptor);
    }
}
