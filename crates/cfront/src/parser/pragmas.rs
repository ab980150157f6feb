//! The state that pragmas set: packing, visibility and symbol names.

use rustc_hash::FxHashMap;

/// What pragmas say of how a struct is laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Packing {
    #[default]
    Default,
    Bytes(u64),
    /// A pragma that bears on layouts was not understood.
    Unknown,
}

/// What `pack(push)` has saved.
struct SavedPacking {
    label: Option<String>,
    packing: Packing,
}

#[derive(Default)]
pub(super) struct Pragmas {
    pub packing: Packing,
    saved_packings: Vec<SavedPacking>,
    /// For each `visibility push`, whether it hides.
    visibilities: Vec<bool>,
    /// The symbol for each name in a `redefine_extname`.
    pub renames: FxHashMap<String, String>,
}

impl Pragmas {
    /// Carries out the pragma whose operands are `text`.
    pub fn apply(&mut self, text: &str) {
        let words: Vec<&str> =
            text.split([' ', '\t', '(', ')', ',']).filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["pack", ref arguments @ ..] => self.pack(arguments),
            ["ms_struct", "on"] | ["scalar_storage_order", "big-endian"] => {
                self.packing = Packing::Unknown;
            }
            ["ms_struct" | "scalar_storage_order", _] if self.packing == Packing::Unknown => {
                self.packing = Packing::Default;
            }
            ["GCC", "visibility", "push", kind] => self.visibilities.push(is_hiding(kind)),
            ["GCC", "visibility", "pop"] => drop(self.visibilities.pop()),
            ["redefine_extname", name, symbol] => {
                self.renames.insert(name.to_owned(), symbol.to_owned());
            }
            _ => {}
        }
    }

    /// Whether what is declared now is hidden, if a pragma says.
    pub fn hides(&self) -> Option<bool> {
        self.visibilities.last().copied()
    }

    /// Compilers pass over a `pack` that is malformed, as GCC does one with a macro for its number.
    fn pack(&mut self, arguments: &[&str]) {
        let is_number = |word: &&str| word.starts_with(|first: char| first.is_ascii_digit());
        let (numbers, names): (Vec<&str>, Vec<&str>) =
            arguments.iter().copied().partition(is_number);
        match names[..] {
            [] => self.packing = Packing::Default,
            ["push"] | ["push", _] => {
                let label = names.get(1).map(|label| label.to_string());
                self.saved_packings.push(SavedPacking { label, packing: self.packing });
            }
            ["pop"] | ["pop", _] => {
                let label = names.get(1).copied();
                let is_wanted =
                    |saved: &SavedPacking| label.is_none() || saved.label.as_deref() == label;
                match self.saved_packings.iter().rposition(is_wanted) {
                    Some(index) => {
                        self.packing = self.saved_packings[index].packing;
                        self.saved_packings.truncate(index);
                    }
                    // GCC then pops one, and Clang none.
                    None if !self.saved_packings.is_empty() => self.packing = Packing::Unknown,
                    None => {}
                }
            }
            _ => return,
        }
        match numbers[..] {
            [] => {}
            ["0"] => self.packing = Packing::Default,
            [bytes @ ("1" | "2" | "4" | "8" | "16")] if names.first() != Some(&"pop") => {
                self.packing = bytes.parse().map_or(Packing::Unknown, Packing::Bytes);
            }
            _ => self.packing = Packing::Unknown,
        }
    }
}

/// Whether a symbol of this visibility stays inside its library.
pub(super) fn is_hiding(visibility: &str) -> bool {
    matches!(visibility, "hidden" | "internal")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packing_after(pragmas: &[&str]) -> Packing {
        let mut state = Pragmas::default();
        for pragma in pragmas {
            state.apply(pragma);
        }
        state.packing
    }

    #[test]
    fn a_pop_restores_what_its_push_saved() {
        assert_eq!(packing_after(&["pack(2)", "pack(push, 1)"]), Packing::Bytes(1));
        assert_eq!(packing_after(&["pack(2)", "pack(push, 1)", "pack(pop)"]), Packing::Bytes(2));
        assert_eq!(packing_after(&["pack(4)", "pack()"]), Packing::Default);
    }

    #[test]
    fn a_label_pops_all_that_was_pushed_after_it() {
        let pragmas = ["pack(push, outer, 2)", "pack(push, 1)", "pack(pop, outer)"];
        assert_eq!(packing_after(&pragmas), Packing::Default);
    }

    #[test]
    fn a_packing_that_compilers_disagree_on_is_unknown() {
        assert_eq!(packing_after(&["pack(push, 1)", "pack(pop, 2)"]), Packing::Unknown);
    }
}
