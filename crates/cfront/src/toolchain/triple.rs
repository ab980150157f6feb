//! The name of the machine that a header is compiled for.

use std::env::consts::{ARCH, OS};
use std::fmt;

/// A processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    /// x86-64.
    X86_64,
    /// 64-bit Arm.
    Aarch64,
    /// One whose layouts are not known.
    Other,
}

/// An operating system, with the ABI that it is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// Linux.
    Linux,
    /// Windows, as mingw compiles for it.
    WindowsGnu,
    /// Windows, as MSVC compiles for it.
    WindowsMsvc,
    /// One whose layouts are not known.
    Other,
}

/// A processor and a system, such as `x86_64-linux-gnu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Triple {
    /// The processor.
    pub cpu: Cpu,
    /// The system.
    pub system: System,
}

impl Triple {
    /// The machine that this program runs on.
    pub fn host() -> Self {
        let cpu = match ARCH {
            "x86_64" => Cpu::X86_64,
            "aarch64" => Cpu::Aarch64,
            _ => Cpu::Other,
        };
        let system = match OS {
            "linux" => System::Linux,
            "windows" => System::WindowsMsvc,
            _ => System::Other,
        };
        Self { cpu, system }
    }

    /// Whether it is Windows, under either ABI.
    pub fn is_windows(self) -> bool {
        matches!(self.system, System::WindowsGnu | System::WindowsMsvc)
    }

    /// Whether the layout of structs is known for it.
    pub fn is_known(self) -> bool {
        self.cpu != Cpu::Other && self.system != System::Other
    }
}

impl std::str::FromStr for Triple {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const UNKNOWN: &str = "the known targets are x86_64-linux-gnu, aarch64-linux-gnu, \
                               x86_64-windows-msvc and x86_64-windows-gnu";
        let parts: Vec<&str> = text.split('-').collect();
        let has = |part: &str| parts.contains(&part);
        let cpu = match parts[0] {
            "x86_64" | "amd64" if !has("gnux32") => Cpu::X86_64,
            "aarch64" | "arm64" if !has("gnu_ilp32") => Cpu::Aarch64,
            _ => return Err(UNKNOWN),
        };
        let system = if has("linux") {
            System::Linux
        } else if has("mingw32") || (has("windows") && (has("gnu") || has("gnullvm"))) {
            System::WindowsGnu
        } else if has("windows") || has("win32") {
            System::WindowsMsvc
        } else {
            return Err(UNKNOWN);
        };
        Ok(Self { cpu, system })
    }
}

impl fmt::Display for Triple {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cpu = match self.cpu {
            Cpu::X86_64 => "x86_64",
            Cpu::Aarch64 => "aarch64",
            Cpu::Other => "unknown",
        };
        let system = match self.system {
            System::Linux => "linux-gnu",
            System::WindowsGnu => "windows-gnu",
            System::WindowsMsvc => "windows-msvc",
            System::Other => "unknown",
        };
        write!(formatter, "{cpu}-{system}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spellings_of_gcc_clang_and_rust_name_one_target() {
        for (spelling, name) in [
            ("x86_64-unknown-linux-musl", "x86_64-linux-gnu"),
            ("aarch64-linux-gnu", "aarch64-linux-gnu"),
            ("x86_64-w64-mingw32", "x86_64-windows-gnu"),
            ("x86_64-pc-windows-gnu", "x86_64-windows-gnu"),
            ("x86_64-pc-windows-msvc", "x86_64-windows-msvc"),
        ] {
            assert_eq!(spelling.parse::<Triple>().unwrap().to_string(), name);
        }
        assert!("i686-linux-gnu".parse::<Triple>().is_err());
    }
}
