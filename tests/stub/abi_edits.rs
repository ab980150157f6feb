//! Single edits to real headers, which Clang confirms and `stub diff` has to judge rightly.

use std::collections::BTreeMap;

use regex::{Captures, Regex};

use crate::support::{Project, dependency};

const HEADERS: [(&str, &str); 8] = [
    ("debian", "hsa/hsa_ext_amd.h"),
    ("debian", "hip/hip_runtime_api.h"),
    ("debian", "rocm_smi/rocm_smi.h"),
    ("debian", "amd_comgr.h"),
    ("c-libraries", "lzma.h"),
    ("c-libraries", "yaml.h"),
    ("c-libraries", "expat.h"),
    ("c-libraries", "zlib.h"),
];

const SYSTEM_HEADERS: [&str; 8] = [
    "linux/types.h",
    "stdarg.h",
    "stdbool.h",
    "stddef.h",
    "stdint.h",
    "stdio.h",
    "string.h",
    "sys/types.h",
];

const FUNCTION: &str = r"(?m)^(?<head>(?:extern )?(?:__attribute__ ?\(\(.*?\)\) )?(?<result>[\w *]+?[ *]))(?<name>\w+) ?\((?<list>[^()]*)\) ?;$";
const CALLBACK: &str =
    r"(?m)^typedef (?<result>[\w *]+?) ?\( ?\* ?(?<name>\w+) ?\) ?\((?<list>[^()]*)\) ?;$";
const STRUCT: &str = r"(?m)^typedef struct (?:\w+ )?\{(?<list>[^{}]*)\} ?(?<name>\w+) ?;$";
const ENUM: &str = r"(?m)^typedef enum (?:\w+ )?\{(?<list>[^{}]*)\} ?(?<name>\w+) ?;$";
const MACRO: &str = r"(?m)^#define (?<name>[A-Za-z]\w+) (?<value>.*)$";

/// The rules that go by a name have tests of their own, so no such name is edited.
const MAY_GO_BY_NAME: &str = "(?i)ver|major|minor|patch|last|max|num|count|end|reserved|pad|unused";

/// One declaration, before and after.
struct Edit {
    old: String,
    new: String,
    /// A name that changes everywhere else too.
    renaming: Option<(String, String)>,
    /// C that compiles to something else, or only after the edit, if the compiler sees a difference.
    probe: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Truth {
    Breaks,
    /// It breaks, though the types stay the same.
    BreaksUnseen,
    Harmless,
    /// It is harmless, though the compiler sees a difference.
    HarmlessSeen,
}

/// A declaration that is picked at random, and one item of its list.
struct Site<'t> {
    found: Captures<'t>,
    items: Vec<String>,
    index: usize,
}

impl Site<'_> {
    fn name(&self) -> &str {
        &self.found["name"]
    }

    fn edit(&self, new: impl Into<String>, probe: impl Into<String>) -> Option<Edit> {
        Some(Edit {
            old: self.found[0].to_owned(),
            new: new.into(),
            renaming: None,
            probe: probe.into(),
        })
    }

    /// The last word of an item, or of an enumerator the first.
    fn item_name(&self, index: usize) -> Option<String> {
        let pattern =
            Regex::new(r"^(?:(\w+)(?: ?=.*)?|[\w *]+[ *]([a-z]\w*)(?:\[\w+\])?)$").unwrap();
        let found = pattern.captures(self.items.get(index)?)?;
        let name = found.get(1).or(found.get(2))?.as_str();
        let is_type =
            ["void", "int", "char", "long", "short"].contains(&name) || name.ends_with("_t");
        if is_type || Regex::new(MAY_GO_BY_NAME).unwrap().is_match(name) {
            None
        } else {
            Some(name.to_owned())
        }
    }

    fn with_items(
        &self,
        change: impl FnOnce(&mut Vec<String>, usize),
        probe: impl Into<String>,
    ) -> Option<Edit> {
        let mut items = self.items.clone();
        change(&mut items, self.index);
        let is_struct = self.found["list"].contains(';');
        let list = if is_struct { items.join("; ") + ";" } else { items.join(", ") };
        let (whole, range) = (self.found.get(0)?, self.found.name("list")?.range());
        let mut text = whole.as_str().to_owned();
        text.replace_range(range.start - whole.start()..range.end - whole.start(), &list);
        self.edit(text, probe)
    }

    fn with_item(&self, from: &str, to: &str, probe: impl Into<String>) -> Option<Edit> {
        let changed = Regex::new(from).unwrap().replace(&self.items[self.index], to).into_owned();
        self.with_items(|items, index| items[index] = changed, probe)
    }

    fn swapped(&self, probe: impl Into<String>) -> Option<Edit> {
        self.item_name(self.index).and(self.item_name(self.index + 1))?;
        self.with_items(|items, index| items.swap(index, index + 1), probe)
    }

    fn type_of_item(&self, index: usize) -> Option<String> {
        Some(self.items[index].strip_suffix(&self.item_name(index)?)?.trim().to_owned())
    }

    /// Whether the function or callback still has the type of its old declaration.
    fn same_type(&self) -> String {
        let name = self.name();
        let copy =
            Regex::new(&format!(r"\b{name}\b")).unwrap().replace(&self.found[0], "as_before");
        format!(
            "{copy} int probe = __builtin_types_compatible_p(__typeof__({name}), __typeof__(as_before));"
        )
    }

    fn layout(&self) -> Option<String> {
        let (name, member) = (self.name(), self.item_name(self.index)?);
        Some(format!(
            "long probe[] = {{sizeof({name}), offsetof({name}, {member}), sizeof((({name}*)0)->{member})}};"
        ))
    }

    fn size(&self) -> String {
        format!("long probe = sizeof({});", self.name())
    }
}

fn value_of(name: &str) -> String {
    format!("long long probe = (long long){name};")
}

/// This compiles only if `name` is free.
fn redeclaring(name: &str) -> String {
    format!("char {name}[3];")
}

type Kind = (&'static str, &'static str, Truth, fn(&Site<'_>) -> Option<Edit>);

#[rustfmt::skip]
const KINDS: &[Kind] = &[
    ("function removed", FUNCTION, Truth::Breaks, |site| site.edit("", redeclaring(site.name()))),
    ("parameter added", FUNCTION, Truth::Breaks, |site| site.with_items(|items, index| items.insert(index, "int added".into()), site.same_type())),
    ("parameter removed", FUNCTION, Truth::Breaks, |site| {
        site.item_name(site.index + 1)?;
        site.with_items(|items, index| drop(items.remove(index)), site.same_type())
    }),
    ("parameter widened", FUNCTION, Truth::Breaks, |site| site.with_item(r"^(int|unsigned int|uint32_t) ", "int64_t ", site.same_type())),
    ("pointer gains a level", FUNCTION, Truth::Breaks, |site| site.with_item(r"\*", "**", site.same_type())),
    ("pointer to another type", FUNCTION, Truth::Breaks, |site| site.with_item(r"\w+ ?\*", "long double*", site.same_type())),
    ("parameters of two types change places", FUNCTION, Truth::Breaks, |site| site.swapped(site.same_type())),
    ("parameters of one type change places", FUNCTION, Truth::BreaksUnseen, |site| site.swapped(site.same_type())),
    ("other result", FUNCTION, Truth::Breaks, |site| site.edit(site.found[0].replacen(&site.found["head"], "long double ", 1), site.same_type())),
    ("callback gains a parameter", CALLBACK, Truth::Breaks, |site| site.with_items(|items, _| items.push("void* added".into()), site.same_type())),
    ("callback's parameters change places", CALLBACK, Truth::Breaks, |site| site.swapped(site.same_type())),
    ("callback gains a result", CALLBACK, Truth::Breaks, |site| site.edit(site.found[0].replacen("typedef void (", "typedef int (", 1), site.same_type())),
    ("member inserted", STRUCT, Truth::Breaks, |site| site.with_items(|items, index| items.insert(index, "long added".into()), site.layout()?)),
    ("member appended", STRUCT, Truth::Breaks, |site| site.with_items(|items, _| items.push("long added".into()), site.size())),
    ("members change places", STRUCT, Truth::Breaks, |site| site.swapped(site.layout()?)),
    ("member widened", STRUCT, Truth::Breaks, |site| site.with_item(r"^(int|unsigned int|uint32_t|uint16_t) ", "uint64_t ", site.layout()?)),
    ("member becomes a float", STRUCT, Truth::BreaksUnseen, |site| site.with_item(r"^(int|unsigned int|uint32_t) ", "float ", site.layout()?)),
    ("member removed", STRUCT, Truth::Breaks, |site| site.with_items(|items, index| drop(items.remove(index)), site.size())),
    ("enumerator renumbered", ENUM, Truth::Breaks, |site| site.with_item(r"^(\w+).*", "$1 = 77777", value_of(&site.item_name(site.index)?))),
    ("enumerator renamed", ENUM, Truth::Breaks, |site| site.with_item(r"^\w+", "OTHER_NAME", redeclaring(&site.item_name(site.index)?))),
    ("enum removed", ENUM, Truth::Breaks, |site| site.edit(format!("typedef unsigned {};", site.name()), redeclaring(&site.item_name(site.index)?))),
    ("macro renumbered", MACRO, Truth::Breaks, |site| site.edit(format!("#define {} 77777", site.name()), value_of(site.name()))),
    ("macro removed", MACRO, Truth::Breaks, |site| site.edit("", format!("#ifdef {}\n{}\n#endif", site.name(), value_of(site.name())))),
    ("macro becomes another static const", MACRO, Truth::Breaks, |site| {
        site.edit(format!("static const long long {} = 77777;", site.name()), value_of(site.name()))
    }),

    ("function added", FUNCTION, Truth::Harmless, |site| site.edit(format!("{} int added(long);", &site.found[0]), site.same_type())),
    ("parameter renamed", FUNCTION, Truth::Harmless, |site| site.with_item(&format!(r"{}$", site.item_name(site.index)?), "other_name", site.same_type())),
    ("parameter becomes const", FUNCTION, Truth::Harmless, |site| site.with_item(r"^(\w+ \w+)$", "const $1", site.same_type())),
    ("parameter respelt", FUNCTION, Truth::Harmless, |site| {
        site.with_item(r"^(size_t|uint64_t|uint32_t|int)\b", "__typeof__(${1})", site.same_type())
    }),
    ("void becomes a status", FUNCTION, Truth::HarmlessSeen, |site| {
        if site.found["result"].trim() != "void" { return None }
        site.edit(site.found[0].replacen("void", "int", 1), site.same_type())
    }),
    ("member renamed", STRUCT, Truth::Harmless, |site| site.with_item(&format!(r"{}$", site.item_name(site.index)?), "other_name", site.size())),
    ("member nested", STRUCT, Truth::Harmless, |site| {
        site.with_item("^.*$", &format!("struct {{ {} inner; }} other_name", site.type_of_item(site.index)?), site.size())
    }),
    ("member gains a second name", STRUCT, Truth::Harmless, |site| {
        site.with_item("^.*$", &format!("union {{ $0; {} other_name; }}", site.type_of_item(site.index)?), site.layout()?)
    }),
    ("struct renamed", STRUCT, Truth::Harmless, |site| Some(Edit { renaming: Some((site.name().into(), "other_name".into())), ..site.edit(&site.found[0], "")? })),
    ("callback renamed", CALLBACK, Truth::Harmless, |site| Some(Edit { renaming: Some((site.name().into(), "other_name".into())), ..site.edit(&site.found[0], "")? })),
    ("enumerator added", ENUM, Truth::Harmless, |site| site.with_items(|items, _| items.push("ADDED = 77777".into()), site.size())),
    ("enumerator's old name stays", ENUM, Truth::Harmless, |site| {
        let name = site.item_name(site.index)?;
        let edit = site.with_item(r"^\w+", "OTHER_NAME", value_of(&name))?;
        Some(Edit { new: format!("{}\n#define {name} OTHER_NAME", edit.new), ..edit })
    }),
    ("macro respelt", MACRO, Truth::Harmless, |site| site.edit(format!("#define {} (({}))", site.name(), &site.found["value"]), value_of(site.name()))),
];

/// The library's own part of `header` as Clang's preprocessor leaves it, with a declaration on each line.
fn flattened(project: &Project, package: &str, header: &str) -> String {
    let root = dependency(&format!("{package}/usr/include"));
    let output =
        project.ok(&format!("clang -E -dD -x c -D__HIP_PLATFORM_AMD__ -I{root} {root}/{header}"));
    let constant = Regex::new(r"^#define [A-Za-z]\w+ \(*(\(\w+\))?-?\d\w*\)*$").unwrap();
    let (mut code, mut macros, mut is_own) = (String::new(), String::new(), false);
    for line in output.lines() {
        if line.starts_with("# ") {
            is_own = line.contains(&root);
        } else if is_own && constant.is_match(line) && !line.contains("_H ") {
            macros += &format!("{line}\n");
        } else if is_own && !line.starts_with('#') {
            code += &format!("{line} ");
        }
    }
    let mut text: String = SYSTEM_HEADERS.map(|name| format!("#include <{name}>\n")).concat();
    let mut depth = 0;
    for word in code.replace(';', "; ").split_whitespace() {
        depth += word.matches('{').count();
        depth -= word.matches('}').count();
        text += word;
        text += if depth == 0 && word.ends_with(';') { "\n" } else { " " };
    }
    text + "\n" + &macros
}

fn pick_site<'t>(pattern: &str, text: &'t str, random: &mut fastrand::Rng) -> Option<Site<'t>> {
    let found =
        random.choice(Regex::new(pattern).unwrap().captures_iter(text).collect::<Vec<_>>())?;
    if found[0].starts_with("static")
        || Regex::new(MAY_GO_BY_NAME).unwrap().is_match(&found["name"])
    {
        return None;
    }
    let list = found.name("list").map_or("none", |list| list.as_str());
    let items = list.split(if list.contains(';') { ';' } else { ',' }).map(str::trim);
    let items: Vec<String> = items.filter(|item| !item.is_empty()).map(str::to_owned).collect();
    Some(Site { index: random.choice(0..items.len())?, items, found })
}

/// What Clang makes of `probe` after `header`, unless it refuses that.
fn compiled(project: &Project, header: &str, probe: &str) -> Option<String> {
    project.write("probe.c", format!("{header}\n{probe}\n"));
    let outcome = project.run("clang -w -S -o - probe.c");
    if outcome.code == Some(0) { Some(outcome.stdout) } else { None }
}

/// `EDIT_SEED` picks other edits.
#[test]
#[ignore = "needs cargo xtask test"]
fn no_break_is_missed_and_no_harmless_edit_is_called_one() {
    let mut random = fastrand::Rng::with_seed(
        std::env::var("EDIT_SEED").map_or(1, |seed| seed.parse().unwrap()),
    );
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (package, header) in HEADERS {
        let project = Project::new();
        let old = flattened(&project, package, header);
        project.write("lib.h", &old);
        project.ok(
            "clang -w -fsyntax-only lib.h; rocm-gen stub --header lib.h --mode abi -o abi.yaml",
        );
        for &(kind, pattern, truth, make_edit) in KINDS {
            let mut confirmed = 0;
            for _ in 0..12 {
                let Some(edit) =
                    pick_site(pattern, &old, &mut random).and_then(|site| make_edit(&site))
                else {
                    continue;
                };
                let mut new =
                    old.replacen(&format!("\n{}\n", edit.old), &format!("\n{}\n", edit.new), 1);
                if let Some((name, new_name)) = &edit.renaming {
                    new = Regex::new(&format!(r"\b{name}\b"))
                        .unwrap()
                        .replace_all(&new, new_name)
                        .into_owned();
                }
                if new.replace([' ', ','], "") == old.replace([' ', ','], "") {
                    continue;
                }
                let Some(after) = compiled(&project, &new, &edit.probe) else { continue };
                let is_seen = compiled(&project, &old, &edit.probe) != Some(after);
                if is_seen != matches!(truth, Truth::Breaks | Truth::HarmlessSeen) {
                    continue;
                }
                project.write("lib.h", &new);
                let verdict = project.run("rocm-gen stub diff abi.yaml --header lib.h");
                let expected = if matches!(truth, Truth::Breaks | Truth::BreaksUnseen) {
                    (Some(1), true)
                } else {
                    (Some(0), false)
                };
                let found = (verdict.code, verdict.stdout.starts_with("Breaks:"));
                assert_eq!(
                    found, expected,
                    "{header}, {kind}:\n{}\n{}\n{}{}",
                    edit.old, edit.new, verdict.stdout, verdict.stderr
                );
                *counts.entry(kind).or_default() += 1;
                confirmed += 1;
                if confirmed == 2 + usize::from(package == "debian") {
                    break;
                }
            }
        }
    }
    assert_eq!(counts.len(), KINDS.len(), "{counts:#?}");
    assert!(counts.values().sum::<usize>() >= 500, "{counts:#?}");
}
