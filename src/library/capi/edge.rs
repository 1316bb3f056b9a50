//! What every call does at the edge: it checks its arguments, and turns a failure into a status.

use std::ffi::{CStr, c_char, c_int};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;
use std::time::Duration;

use crate::library::time::Rate;

/// How a call went. A call that refuses an argument changes no setting and does not wait.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TickscopeStatus {
    /// It worked.
    Ok = 0,
    /// A pointer that the call needs was NULL.
    NullPointer = 1,
    /// The rate was not a number from 0.001 to 10,000.
    BadRate = 2,
    /// A percentage was not from 0 to 100, a time was negative, or a sample rate was 0.
    OutOfRange = 3,
    /// The text was not an id that this call knows.
    UnknownId = 4,
    /// The method belongs to another system, or this one refused it.
    Unavailable = 5,
    /// Tickscope has a bug. Free the object, and please report it.
    Panic = 6,
}

use TickscopeStatus as Status;

const MESSAGES: [(Status, &CStr); 7] = [
    (Status::Ok, c"it worked"),
    (Status::NullPointer, c"a pointer that the call needs was NULL"),
    (Status::BadRate, c"a rate must be from 0.001 to 10,000 per second"),
    (
        Status::OutOfRange,
        c"a percentage must be from 0 to 100, a time 0 or more, and a sample rate above 0",
    ),
    (Status::UnknownId, c"the text is not an id that this call knows"),
    (Status::Unavailable, c"this system cannot run that method"),
    (Status::Panic, c"Tickscope has a bug; please report it"),
];

/// What a `TickscopeStatus` means, in English. It is never NULL. Do not free the text.
#[unsafe(no_mangle)]
pub extern "C" fn tickscope_status_message(status: c_int) -> *const c_char {
    let known = MESSAGES.iter().find(|(known, _)| *known as c_int == status);
    known.map_or(c"this is not a status of Tickscope", |(_, message)| message).as_ptr()
}

fn guard(call: impl FnOnce() -> Result<(), Status>) -> Status {
    // What a panic leaves behind is safe to use and to free, although it may pace badly.
    catch_unwind(AssertUnwindSafe(call)).unwrap_or(Err(Status::Panic)).err().unwrap_or(Status::Ok)
}

/// Runs `call` on an object that the caller holds.
pub fn with<T>(object: Option<T>, call: impl FnOnce(T) -> Result<(), Status>) -> Status {
    guard(|| call(object.ok_or(Status::NullPointer)?))
}

/// Writes what `get` finds in an object to a place that the caller must give.
pub fn read<T, R>(
    object: Option<T>,
    out: Option<&mut MaybeUninit<R>>,
    get: impl FnOnce(T) -> R,
) -> Status {
    with(object.zip(out), |(object, out)| {
        out.write(get(object));
        Ok(())
    })
}

/// Hands a new object to the caller, or a null pointer if it cannot be made.
pub fn create<T>(
    out: Option<&mut MaybeUninit<*mut T>>,
    make: impl FnOnce() -> Result<T, Status>,
) -> Status {
    with(out, |out| {
        let out = out.write(std::ptr::null_mut());
        *out = Box::into_raw(Box::new(make()?));
        Ok(())
    })
}

pub fn free<T>(object: Option<Box<T>>) {
    with(object, |object| {
        drop(object);
        Ok(())
    });
}

/// Writes a result that the caller may not want.
pub fn offer<R>(out: Option<&mut MaybeUninit<R>>, value: R) {
    if let Some(out) = out {
        out.write(value);
    }
}

pub fn rate(per_second: f64) -> Result<Rate, Status> {
    Rate::try_from(per_second).map_err(|_| Status::BadRate)
}

pub fn percentage(percent: f64) -> Result<f64, Status> {
    (0.0..=100.0).contains(&percent).then_some(percent).ok_or(Status::OutOfRange)
}

pub fn span(nanos: i64) -> Result<Duration, Status> {
    nanos.try_into().map(Duration::from_nanos).map_err(|_| Status::OutOfRange)
}

/// The id of a method or a setting, as presets write it: a string that ends with a zero.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct TickscopeId(*const c_char);

impl TickscopeId {
    pub fn parse<T: FromStr>(self) -> Result<T, Status> {
        if self.0.is_null() {
            return Err(Status::NullPointer);
        }
        // SAFETY: only a C caller can make an id, and it promises the zero. The text is not kept.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().ok().and_then(|id| id.parse().ok()).ok_or(Status::UnknownId)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_leaves_a_null_object() {
        let mut out = MaybeUninit::new(std::ptr::dangling_mut::<u8>());
        assert_eq!(create(Some(&mut out), || panic!("a bug")), Status::Panic);
        // SAFETY: it was made with a value.
        assert!(unsafe { out.assume_init() }.is_null());
    }
}
