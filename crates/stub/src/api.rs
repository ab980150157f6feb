//! The checked model: the functions that a library must provide, and its status enum.

use std::path::{Path, PathBuf};

use rocm_gen_parse::c::declarations::{Declarations, Enum, Function};
use rocm_gen_parse::c::{Headers, MissingInclude, Preprocessor};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source, folder};

use crate::{Settings, select};

/// A C API, as its header declares it under one configuration.
pub struct Api<'a> {
    pub(crate) settings: &'a Settings,
    /// Sorted by name; overloads keep the header's order.
    pub(crate) functions: Vec<Function<'a>>,
    pub(crate) declarations: Declarations<'a>,
    pub(crate) preprocessor: Preprocessor<'a>,
}

impl<'a> Api<'a> {
    /// Reads the header, and selects its functions. `headers` keeps the text that is read.
    pub fn read(
        settings: &'a Settings,
        headers: &'a Headers,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let mut api = Self::read_types(settings, headers, diagnostics)?;
        api.functions = select::functions(&mut api.declarations, settings, diagnostics);
        diagnostics.check()?;
        Ok(api)
    }

    /// Reads the header for its enums alone; it need not declare any function.
    pub fn read_types(
        settings: &'a Settings,
        headers: &'a Headers,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let header = headers
            .add(Source::read(&settings.request.header).map_err(|error| diagnostics.fail(error))?);
        let mut preprocessor = Preprocessor::new(header, &settings.preprocessor, headers);
        let declarations =
            Declarations::read(&mut preprocessor, settings.status_type.as_deref().as_slice());
        for include in
            preprocessor.missing().iter().filter(|include| may_hide_api(include, settings))
        {
            let warning = include.span.warning(format!(
                "`{}` is not found, so whatever it declares is left out",
                include.name
            ));
            diagnostics.push(warning.help("add its folder with -I"));
        }
        diagnostics.append(std::mem::take(preprocessor.diagnostics()));
        let declarations = declarations.map_err(|error| diagnostics.fail(error))?;
        Ok(Self { settings, functions: Vec::new(), declarations, preprocessor })
    }

    /// The functions, sorted by name.
    pub fn functions(&self) -> &[Function<'a>] {
        &self.functions
    }

    /// The header and every file that it includes.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(self.settings.request.header.as_path()).chain(self.preprocessor.included())
    }

    /// The paths at which a new file would be included.
    pub fn absent_inputs(&self) -> &[PathBuf] {
        self.preprocessor.absent()
    }

    pub(crate) fn status_enum(&self) -> Option<&Enum<'a>> {
        self.declarations.enum_named(plain_type(self.settings.status_type.as_deref()?))
    }

    /// Whether `spelling` names the status type, by any of its names.
    pub(crate) fn is_status(&self, spelling: &str) -> bool {
        let name = plain_type(spelling);
        self.settings.status_type.as_deref().is_some_and(|status| plain_type(status) == name)
            || self
                .declarations
                .enum_named(name)
                .zip(self.status_enum())
                .is_some_and(|(found, status)| std::ptr::eq(found, status))
    }

    pub(crate) fn returns_status(&self, function: &Function<'_>) -> bool {
        function.tail.is_empty()
            && (self.settings.status_type.as_ref() == Some(&function.head)
                || self.is_status(&function.head))
    }

    /// An error about the API as a whole.
    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.settings.request.header)
    }
}

/// A type without the words that do not change which type it is.
pub(crate) fn plain_type(spelling: &str) -> &str {
    let spelling = spelling.trim_end().strip_suffix(" const").unwrap_or(spelling).trim();
    ["const ", "enum ", "::"]
        .into_iter()
        .fold(spelling, |rest, word| rest.strip_prefix(word).unwrap_or(rest))
}

/// Export and version headers, which are absent at configure time, and other libraries' hold no
/// API.
fn may_hide_api(include: &MissingInclude<'_>, settings: &Settings) -> bool {
    let stem = folder::stem(Path::new(&include.name)).to_lowercase();
    let is_generated = ["export", "exports", "version"].iter().any(|ending| stem.ends_with(ending));
    !is_generated && !settings.is_foreign(&include.name)
}
