//! What the window needs from the desktop around it.
//!
//! `tickscope.exe` is a console program, because a shell neither waits for any other kind nor gives
//! it its terminal. A double click then opens a console, which the window closes. The release also
//! has `tickscope-window.exe`, a copy that gets no console at all.

use std::ptr::null_mut;

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleMode, GetConsoleProcessList, GetStdHandle, STD_ERROR_HANDLE,
    STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::System::StationsAndDesktops::{
    GetProcessWindowStation, GetUserObjectInformationW, UOI_FLAGS, USEROBJECTFLAGS,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW, WSF_VISIBLE,
};
use windows_sys::core::w;

/// Whether a window would be seen, which it would not from a service or over SSH.
pub fn has_display() -> bool {
    let mut flags = USEROBJECTFLAGS::default();
    let (pointer, size) = ((&raw mut flags).cast(), size_of::<USEROBJECTFLAGS>() as u32);
    // SAFETY: the flags are what this request fills, and outlive the call.
    let known = unsafe {
        GetUserObjectInformationW(GetProcessWindowStation(), UOI_FLAGS, pointer, size, null_mut())
    };
    known == 0 || flags.dwFlags & WSF_VISIBLE as u32 != 0
}

/// Closes the console if it was opened for this process alone. A terminal's is shared, and stays.
pub fn leave_own_console() {
    let (mut process, mut mode) = (0, 0);
    // SAFETY: the list has room for the one id that is given, and the mode outlives its call.
    unsafe {
        if GetConsoleProcessList(&raw mut process, 1) != 1 {
            return;
        }
        // A closed handle's number is used again, and output would go to whatever got it.
        for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
            if GetConsoleMode(GetStdHandle(stream), &raw mut mode) != 0 {
                SetStdHandle(stream, null_mut());
            }
        }
        FreeConsole();
    }
}

/// Shows a message box if the standard error leads nowhere.
pub fn show_fatal_error(message: &str) {
    // SAFETY: takes no pointers.
    let errors = unsafe { GetStdHandle(STD_ERROR_HANDLE) };
    if (errors.is_null() || errors == INVALID_HANDLE_VALUE) && has_display() {
        let text: Vec<u16> = message.replace('\0', " ").encode_utf16().chain([0]).collect();
        let style = MB_ICONERROR | MB_SETFOREGROUND;
        // SAFETY: both strings end in a zero and outlive the call; the box needs no owner.
        unsafe { MessageBoxW(null_mut(), text.as_ptr(), w!("Tickscope"), style) };
    }
}
