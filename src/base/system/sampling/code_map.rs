//! From a sample to the file and the function that it was taken in.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Cursor;
use std::os::unix::fs::{FileExt, MetadataExt};

use super::elf::{Elf, Registers, Source};
use super::sample::{Code, CodeSample};
use crate::library::probe::libraries::{is_basic, is_driver, is_shader_compiler};
use crate::library::time::{Nanos, SECOND};

/// The kernel's own library, which is the same in every process and is in no file.
const VDSO: &str = "[vdso]";
/// Basic libraries do not call each other more deeply than this.
const DEEPEST: usize = 8;
/// Each stays open, so their number is bounded.
const MOST_FILES: usize = 64;

#[derive(Clone)]
struct Mapping {
    start: u64,
    end: u64,
    place_in_file: u64,
    inode: u64,
    path: String,
}

impl Mapping {
    /// The executable ones of a process, in order.
    fn all(process: &str) -> Vec<Self> {
        let maps = fs::read(format!("/proc/{process}/maps")).unwrap_or_default();
        let parse = |line: &str| {
            let fields: Vec<&str> = line.splitn(6, ' ').collect();
            let hex = |text| u64::from_str_radix(text, 16).ok();
            let (start, end) = fields.get(1)?.contains('x').then(|| fields[0].split_once('-'))??;
            Some(Self {
                start: hex(start)?,
                end: hex(end)?,
                place_in_file: hex(fields.get(2)?)?,
                inode: fields.get(4)?.parse().ok()?,
                path: fields.get(5).unwrap_or(&"").trim().to_owned(),
            })
        };
        String::from_utf8_lossy(&maps).lines().filter_map(parse).collect()
    }

    fn file_name(&self) -> Option<&str> {
        let is_file = self.path.starts_with('/') && !self.path.starts_with("/memfd:");
        let name = self.path.trim_end_matches(" (deleted)").rsplit('/').next();
        name.filter(|_| is_file || self.path == VDSO)
    }
}

pub struct CodeMap {
    process: u32,
    program: String,
    mappings: Vec<Mapping>,
    /// The time of the sample for which they were last read.
    read_for: Option<Nanos>,
    files: HashMap<String, Option<Elf>>,
}

impl CodeMap {
    pub fn new(process: u32) -> Self {
        let program = fs::read_link(format!("/proc/{process}/exe")).unwrap_or_default();
        let program = program.to_string_lossy().into_owned();
        Self { process, program, mappings: Vec::new(), read_for: None, files: HashMap::new() }
    }

    /// Where the sample was taken. In a basic library, such as libc, it is where that was called from.
    pub fn place(&mut self, sample: &CodeSample) -> Option<Code> {
        let &CodeSample { instruction, stack_pointer, frame_pointer, at, .. } = sample;
        let read = |address: u64| {
            let bytes = sample.stack.get(address.checked_sub(stack_pointer)? as usize..)?;
            Some(u64::from_ne_bytes(*bytes.first_chunk()?))
        };
        let mut frame = Registers { instruction, stack_pointer, frame_pointer };
        let mut mapping = self.mapping(instruction, at)?;
        let place = |it: &Mapping, frame: Registers| frame.instruction - it.start + it.place_in_file;
        for _ in 0..DEEPEST {
            let elf = mapping.file_name().is_some_and(is_basic).then(|| self.elf(&mapping)).flatten();
            let caller = elf.and_then(|elf| elf.caller(place(&mapping, frame), frame, read));
            let Some(caller) = caller else { break };
            let Some(callers) = self.mapping(caller.instruction, at) else { break };
            (frame, mapping) = (caller, callers);
        }
        // A driver's functions mean nothing to the game's developer, and its file is large.
        let is_named = |file: &str| !is_driver(file) && !is_shader_compiler(file);
        let elf = mapping.file_name().is_some_and(is_named).then(|| self.elf(&mapping)).flatten();
        Some(Code {
            function: elf.and_then(|elf| elf.function(place(&mapping, frame))),
            file: mapping.file_name().map(str::to_owned),
            is_program: mapping.path == self.program,
        })
    }

    /// Reading the list holds up the game's own changes to it, so that is done at most once a second.
    fn mapping(&mut self, address: u64, at: Nanos) -> Option<Mapping> {
        let find = |all: &[Mapping]| {
            let first = all.get(all.partition_point(|it| it.end <= address))?;
            (first.start <= address).then(|| first.clone())
        };
        if find(&self.mappings).is_none() && self.read_for.is_none_or(|then| at - then > SECOND) {
            (self.mappings, self.read_for) = (Mapping::all(&self.process.to_string()), Some(at));
        }
        find(&self.mappings)
    }

    fn elf(&mut self, mapping: &Mapping) -> Option<&mut Elf> {
        if !self.files.contains_key(&mapping.path) && self.files.len() < MOST_FILES {
            let is_passed_through = mapping.file_name().is_some_and(is_basic);
            let elf = self.open(mapping).and_then(|file| Elf::read(file, is_passed_through));
            self.files.insert(mapping.path.clone(), elf);
        }
        self.files.get_mut(&mapping.path)?.as_mut()
    }

    fn open(&self, mapping: &Mapping) -> Option<Box<dyn Source>> {
        if mapping.path == VDSO {
            let own = Mapping::all("self").into_iter().find(|it| it.path == VDSO)?;
            let mut bytes = vec![0; (own.end - own.start) as usize];
            File::open("/proc/self/mem").ok()?.read_exact_at(&mut bytes, own.start).ok()?;
            return Some(Box::new(Cursor::new(bytes)));
        }
        // A container has other files under the same paths, and a new build may have replaced one.
        let paths = [format!("/proc/{}/root{}", self.process, mapping.path), mapping.path.clone()];
        let is_it = |path: &&String| {
            fs::metadata(path).is_ok_and(|it| it.is_file() && it.ino() == mapping.inode)
        };
        Some(Box::new(File::open(paths.iter().find(is_it)?).ok()?))
    }
}
