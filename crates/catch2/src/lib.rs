//! Turns the YAML configuration of hip-tests into Catch2 headers, checks it, and searches it.
//!
//! [`Files::read`] finds the files, [`Suite::parse`] checks them into one model, and [`render`]
//! spells that for a [`Build`] in either [`Format`].
//!
//! ```
//! use rocm_gen_catch2::{Build, Files, Purpose, Suite};
//! use rocm_gen_parse::Diagnostics;
//!
//! # let configs = tempfile::tempdir()?;
//! # let configs = configs.path();
//! std::fs::write(configs.join("definitions.yaml"), "")?;
//! std::fs::write(configs.join("memory.yaml"), "memory: {Unit_Copy: {disabled: gfx11*}}")?;
//!
//! let mut diagnostics = Diagnostics::default();
//! let files = Files::read(configs, &[], &mut diagnostics)?;
//! let suite = Suite::parse(&files, Purpose::Use, &mut diagnostics)?;
//! let build = Build::new("amd", "linux", "gfx1100", false)?;
//! assert!(suite.find("Unit_Copy")?.case.is_skipped(&build));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod case;
mod categories;
mod check;
mod diff;
mod features;
mod files;
mod fix;
mod gpus;
mod group_folders;
mod machines;
mod number;
mod parameters;
mod query;
pub mod render;
mod repeats;
mod rule;
pub mod sources;
mod split;
mod suite;
mod tag;
mod target;

pub use build::Build;
pub use case::{Case, Format};
pub use categories::Category;
pub use check::{Checked, Checks};
pub use diff::Changes;
pub use features::missing_features;
pub use files::Files;
pub use fix::Edit;
pub use machines::MachineSkips;
pub use parameters::Parameters;
pub use query::Filter;
pub use rule::{Purpose, Rule, RuleKind};
pub use split::obsolete_group_headers;
pub use suite::{Group, Listed, Suite};
pub use target::Target;
