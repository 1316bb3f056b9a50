//! One program or library: the names of its functions, and the way from one to its caller.

use std::io::{Read, Seek, SeekFrom};

use gimli::{BaseAddresses, CfaRule, EhFrame, EhFrameHdr, NativeEndian, RegisterRule};
use gimli::{UnwindContext, UnwindSection, X86_64};
use object::read::elf::{ElfFile64, Sym};
use object::{Object, ObjectSection, ObjectSegment, ObjectSymbol, ReadCache, SymbolKind};

/// Longer names are those of templates, and their beginning says enough.
const LONGEST_NAME: usize = 100;

pub trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

/// A place in a thread's chain of calls.
#[derive(Clone, Copy)]
pub struct Registers {
    pub instruction: u64,
    pub stack_pointer: u64,
    pub frame_pointer: u64,
}

pub struct Elf {
    file: Box<dyn Source>,
    /// Each one's place in the file, its length, and its address.
    segments: Vec<[u64; 3]>,
    /// Each one's address and length, and the place of its name in the file. They are in order.
    functions: Vec<[u64; 3]>,
    /// The address and the bytes of `.eh_frame_hdr` and of `.eh_frame`.
    unwinding: Option<[(u64, Vec<u8>); 2]>,
}

impl Elf {
    /// Only a file that `is_passed_through` needs its tables for unwinding, which can be large.
    pub fn read(file: Box<dyn Source>, is_passed_through: bool) -> Option<Self> {
        let cache = ReadCache::new(file);
        let elf = ElfFile64::<object::Endianness, _>::parse(&cache).ok()?;
        let segments = elf.segments().map(|it| [it.file_range().0, it.file_range().1, it.address()]);
        let segments = segments.collect();
        let (symbols, names) = match elf.section_by_name(".strtab") {
            Some(names) if elf.symbols().next().is_some() => (elf.symbols(), names),
            _ => (elf.dynamic_symbols(), elf.section_by_name(".dynstr")?),
        };
        let names = names.file_range()?.0;
        let mut functions: Vec<_> = symbols
            .filter(|it| it.kind() == SymbolKind::Text && it.size() > 0)
            .map(|it| {
                let name = it.elf_symbol().st_name(elf.endian());
                [it.address(), it.size(), names.saturating_add(name.into())]
            })
            .collect();
        functions.sort_unstable_by_key(|function| function[0]);
        let section = |name| {
            let section = elf.section_by_name(name).filter(|_| is_passed_through)?;
            Some((section.address(), section.data().ok()?.to_vec()))
        };
        let unwinding = section(".eh_frame_hdr").zip(section(".eh_frame")).map(Into::into);
        drop(elf);
        Some(Self { file: cache.into_inner(), segments, functions, unwinding })
    }

    fn address(&self, place_in_file: u64) -> Option<u64> {
        self.segments.iter().find_map(|&[start, length, address]| {
            address.checked_add(place_in_file.checked_sub(start).filter(|&it| it < length)?)
        })
    }

    /// None where the name has been stripped.
    pub fn function(&mut self, place_in_file: u64) -> Option<String> {
        let address = self.address(place_in_file)?;
        let before = self.functions.partition_point(|function| function[0] <= address);
        let [start, length, name] = self.functions[before.checked_sub(1)?];
        let mut bytes = [0; 1_024];
        self.file.seek(SeekFrom::Start(name)).ok().filter(|_| address - start < length)?;
        let filled = self.file.read(&mut bytes).ok()?;
        let name = bytes[..filled].split(|&byte| byte == 0).next().filter(|it| !it.is_empty())?;
        Some(readable(&String::from_utf8_lossy(name)))
    }

    /// The frame that called this one. `read` gives a word of the stack.
    pub fn caller(
        &self,
        place_in_file: u64,
        frame: Registers,
        read: impl Fn(u64) -> Option<u64>,
    ) -> Option<Registers> {
        let [(header_at, header), (frames_at, frames)] =
            self.unwinding.as_ref().filter(|_| cfg!(target_arch = "x86_64"))?;
        let bases = BaseAddresses::default().set_eh_frame_hdr(*header_at).set_eh_frame(*frames_at);
        let header = EhFrameHdr::new(header, NativeEndian).parse(&bases, 8).ok()?;
        let (frames, address) = (EhFrame::new(frames, NativeEndian), self.address(place_in_file)?);
        let (table, mut context) = (header.table()?, UnwindContext::new());
        let row = table
            .unwind_info_for_address(&frames, &bases, &mut context, address, EhFrame::cie_from_offset)
            .ok()?;
        let base = match *row.cfa() {
            CfaRule::RegisterAndOffset { register: X86_64::RSP, offset } => {
                frame.stack_pointer.checked_add_signed(offset)?
            }
            CfaRule::RegisterAndOffset { register: X86_64::RBP, offset } => {
                frame.frame_pointer.checked_add_signed(offset)?
            }
            _ => return None,
        };
        let saved = |register| match row.register(register) {
            Some(RegisterRule::Offset(offset)) => read(base.checked_add_signed(offset)?),
            _ => None,
        };
        Some(Registers {
            // The call itself lies just before the address to which it returns.
            instruction: saved(X86_64::RA)?.checked_sub(1)?,
            stack_pointer: base,
            frame_pointer: saved(X86_64::RBP).unwrap_or(frame.frame_pointer),
        })
    }
}

/// A symbol as its author wrote it, without its parameters, its template's arguments and the
/// compiler's suffixes.
fn readable(symbol: &str) -> String {
    let plain = symbol.split('.').next().filter(|it| !it.is_empty()).unwrap_or(symbol);
    let cpp = || {
        let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
        let symbol = cpp_demangle::Symbol::new(plain).ok().filter(|_| plain.starts_with("_Z"))?;
        let mut name = symbol.demangle_with_options(&options).ok()?;
        let (mut depth, is_operator) = (0, name.contains("operator"));
        name.retain(|letter| {
            depth += i32::from(letter == '<') - i32::from(letter == '>');
            is_operator || (depth == 0 && letter != '>')
        });
        Some(name)
    };
    let rust = rustc_demangle::try_demangle(symbol).ok().map(|name| format!("{name:#}"));
    rust.or_else(cpp).unwrap_or_else(|| plain.to_owned()).chars().take(LONGEST_NAME).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_read_as_they_were_written() {
        for (symbol, name) in [
            ("find_paths.constprop.0", "find_paths"),
            ("f", "f"),
            ("_ZSt4sortIPiEvT_S1_", "std::sort"),
            ("_ZN5World9findPathsEif", "World::findPaths"),
            ("_ZN4game5world10find_paths17h0123456789abcdefE", "game::world::find_paths"),
        ] {
            assert_eq!(readable(symbol), name);
        }
    }
}
