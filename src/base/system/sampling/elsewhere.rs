//! Windows and macOS, where no thread is sampled.

use std::io;

use super::sample::{Code, CodeSample};

pub struct Sampler;

#[allow(clippy::unused_self, reason = "Linux's has the same methods")]
impl Sampler {
    pub fn open(_thread: u32) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn set_running(&self, _is_running: bool) {}

    pub fn take(&mut self) -> Vec<CodeSample> {
        Vec::new()
    }
}

pub struct CodeMap;

#[allow(clippy::unused_self, reason = "Linux's has the same methods")]
impl CodeMap {
    pub fn new(_process: u32) -> Self {
        Self
    }

    pub fn place(&mut self, _sample: &CodeSample) -> Option<Code> {
        None
    }
}
