//! What the kernel reads of an ELF file. It never looks at the section table, so neither do we.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use elf::abi::{EI_NIDENT, EM_386, ET_REL, PT_INTERP, PT_LOAD};
use elf::endian::AnyEndian;
use elf::file::{Class, FileHeader, parse_ident};
use elf::parse::ParseAt;
use elf::segment::{ProgramHeader, SegmentTable};

pub(in crate::system::process) struct Binary {
    pub class: Class,
    pub machine: u16,
    pub is_object: bool,
    pub loader: Option<String>,
    /// Where the last part that is loaded ends.
    pub needed_length: u64,
}

impl Binary {
    pub fn read(path: &Path) -> Option<Self> {
        // Opening a pipe would block.
        let file = path.is_file().then(|| File::open(path).ok())??;
        let bytes = |offset, length| {
            let mut bytes = vec![0; length];
            file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
        };
        let ident @ (endian, class, ..) = parse_ident::<AnyEndian>(&bytes(0, EI_NIDENT)?).ok()?;
        let tail = bytes(EI_NIDENT as u64, if class == Class::ELF32 { 36 } else { 48 })?;
        let header = FileHeader::parse_tail(ident, &tail).ok()?;
        let table = bytes(header.e_phoff, usize::from(header.e_phnum) * ProgramHeader::size_for(class))?;
        let segments = |kind| SegmentTable::new(endian, class, &table).iter().filter(move |one| one.p_type == kind);
        let loader = segments(PT_INTERP).find_map(|segment| {
            let name = bytes(segment.p_offset, usize::try_from(segment.p_filesz.min(4096)).ok()?)?;
            Some(String::from_utf8_lossy(name.split(|&byte| byte == 0).next()?).into_owned())
        });
        let loaded = segments(PT_LOAD).filter(|segment| segment.p_filesz > 0);
        let needed_length = loaded.map(|segment| segment.p_offset.saturating_add(segment.p_filesz)).max().unwrap_or(0);
        Some(Self { class, machine: header.e_machine, is_object: header.e_type == ET_REL, loader, needed_length })
    }

    pub fn is_i386(&self) -> bool {
        self.machine == EM_386
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn no_damage_to_the_headers_causes_a_panic() {
        let mut intact = Vec::new();
        File::open("/proc/self/exe").unwrap().take(1024).read_to_end(&mut intact).unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let mut bytes = intact.clone();
            for _ in 0..8 {
                bytes[random.usize(4..256)] = random.choice([0, 1, 3, 0x80, 0xff]).unwrap();
            }
            std::fs::write(&file, &bytes[..random.usize(..4096).min(bytes.len())]).unwrap();
            Binary::read(file.path());
        }
    }
}
