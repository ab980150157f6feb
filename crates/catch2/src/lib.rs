//! Turns the YAML configuration of hip-tests into Catch2 headers, checks it, and searches it.
//!
//! [`Files::read`] finds the files, and [`Suite::parse`] checks them into one model. [`Case::skips`]
//! says whether a case runs on a [`Machine`]. [`render`] spells that for a [`Build`] in either [`Format`].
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
//! assert!(!suite.find("Unit_Copy")?.case.skips(&build.machines(&suite)[0]).is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answers;
mod check;
mod model;
mod read;
pub mod render;

pub use answers::diff::{Changes, Version};
pub use answers::filter::Filter;
pub use answers::machines::MachineSkips;
pub use check::fix::Edit;
pub use check::{Checked, Checks};
pub use model::build::Build;
pub use model::case::{Case, Format};
pub use model::description::{Description, Verdict};
pub use model::machine::{Machine, Skip};
pub use model::rule::{Rule, RuleKind};
pub use model::suite::{Group, Listed, Suite};
pub use model::target::Target;
pub use read::categories::Category;
pub use read::features::missing_features;
pub use read::files::Files;
pub use read::parameters::Parameters;
pub use read::rule::Purpose;
pub use read::sources;
pub use read::split::obsolete_group_headers;
