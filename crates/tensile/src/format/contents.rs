//! What a pair holds, as its own files tell.

use rocm_gen_parse::Diagnostic;

use crate::format::marker::Writer;
use crate::format::pair::{Both, Pair, Side};
use crate::format::scan::{Scan, length_of, read_range};
use crate::kernel::{Label, repeated_header_name};

/// Whether a file has a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Absent,
    Same,
    /// It has one of that name, with other text.
    Different,
}

pub(crate) struct Contents {
    pub pair: Pair,
    header: Scan,
    /// `None` while its seal vouches for it, and nothing has needed its text.
    source: Option<Scan>,
}

impl Contents {
    /// Reads the header, and the source too unless its last line shows that the two agree.
    pub fn read(pair: Pair) -> Result<Self, Diagnostic> {
        let header = Scan::read(&pair, Side::Header)?;
        let path = pair.path(Side::Source);
        let length = length_of(&path)?;
        let seal_offset = length.saturating_sub(header.roster.seal(0).len() as u64);
        let is_sealed =
            read_range(&path, seal_offset..length)? == header.roster.seal(seal_offset).as_bytes();
        let source = if is_sealed { None } else { Some(Scan::read(&pair, Side::Source)?) };
        Ok(Self { pair, header, source })
    }

    pub fn is_sealed(&self) -> bool {
        self.source.is_none()
    }

    /// What one file holds. For a sealed source, the header has the same kernels.
    pub fn kernels_of(&self, side: Side) -> &Scan {
        match (side, &self.source) {
            (Side::Source, Some(source)) => source,
            _ => &self.header,
        }
    }

    /// Whether `test` holds for either file.
    pub fn either(&self, test: impl Fn(&Scan) -> bool) -> bool {
        test(&self.header) || test(self.kernels_of(Side::Source))
    }

    pub fn refuse_damage(&self) -> Result<(), Diagnostic> {
        for side in Side::BOTH {
            if let Some(damage) = &self.kernels_of(side).damage {
                let help = "remove what is left of that kernel from both files, or remove the pair and append all its kernels again";
                return Err(damage.clone().help(help));
            }
        }
        Ok(())
    }

    /// Each kernel that is in either file, with the command that wrote it.
    pub fn kernels(&self) -> Vec<(&str, Writer)> {
        let mut kernels = Vec::with_capacity(self.header.kernels.len());
        for (name, marked) in &self.header.kernels {
            kernels.push((&**name, marked.writer));
        }
        for name in self.lacking_in(Side::Header) {
            kernels.push((name, self.kernels_of(Side::Source).kernels[name].writer));
        }
        kernels
    }

    /// The command that wrote the kernel `name` to either file.
    pub fn writer_of(&self, name: &str) -> Option<Writer> {
        let marked =
            self.header.kernels.get(name).or(self.kernels_of(Side::Source).kernels.get(name));
        marked.map(|marked| marked.writer)
    }

    /// The kernels that only the other file has.
    pub fn lacking_in(&self, side: Side) -> Vec<&str> {
        let Some(source) = &self.source else { return Vec::new() };
        let (this, other) = match side {
            Side::Source => (source, &self.header),
            Side::Header => (&self.header, source),
        };
        let names = other.kernels.keys().map(|name| &**name);
        names.filter(|name| !this.kernels.contains_key(*name)).collect()
    }

    /// Compares `kernel` with the text that each file has under its name.
    pub fn presence(&mut self, kernel: &Label) -> Result<Both<Presence>, Diagnostic> {
        let name = kernel.name.as_str();
        if !self.either(|scan| scan.kernels.contains_key(name)) {
            return Ok(Both { source: Presence::Absent, header: Presence::Absent });
        }
        if self.source.is_none() {
            self.source = Some(Scan::read(&self.pair, Side::Source)?);
        }
        Both::try_from_fn(|side| {
            let kernels = &self.kernels_of(side).kernels;
            let Some(mut marked) = kernels.get(name) else { return Ok(Presence::Absent) };
            if side == Side::Header {
                marked = kernels.get(repeated_header_name(name).as_str()).unwrap_or(marked);
            }
            let digest = marked.digest_in(&self.pair.path(side), name)?;
            Ok(if digest == kernel.texts[side].digest {
                Presence::Same
            } else {
                Presence::Different
            })
        })
    }
}
