//! Clang's own account of what a header declares.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::support::Project;

/// A function or variable that a library has to define.
pub struct Symbol {
    pub name: String,
    /// The file that declares it.
    pub file: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Node {
    kind: String,
    name: String,
    mangled_name: String,
    storage_class: String,
    is_implicit: bool,
    tag_used: String,
    /// Put there by [`external_symbols`].
    in_file: String,
    inner: Vec<Node>,
}

/// The symbols outside classes and namespaces, in no particular order.
pub fn external_symbols(project: &Project, header: &str, flags: &str) -> Vec<Symbol> {
    let tree = syntax_tree(project, header, flags);
    let mut by_symbol = BTreeMap::new();
    gather(&tree, &mut by_symbol);
    by_symbol.into_values().flatten().collect()
}

/// The name of each typedef, struct and union outside classes and namespaces.
pub fn type_names(project: &Project, header: &str, flags: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut open = syntax_tree(project, header, flags).inner;
    while let Some(node) = open.pop() {
        match node.kind.as_str() {
            "LinkageSpecDecl" => open.extend(node.inner),
            _ if node.name.is_empty() || node.is_implicit => {}
            "TypedefDecl" => names.push(node.name),
            "CXXRecordDecl" => names.push(format!("{} {}", node.tag_used, node.name)),
            _ => {}
        }
    }
    names
}

fn syntax_tree(project: &Project, header: &str, flags: &str) -> Node {
    let dump = format!(
        "echo '#include <{header}>' | clang -w {flags} -fsyntax-only -Xclang -ast-dump=json -"
    );
    serde_json::from_str(&with_files(&project.ok(&dump))).unwrap()
}

/// Clang names a file only where it changes, so this notes it beside each mangled name.
fn with_files(dump: &str) -> String {
    /// Nothing deeper than a function's body matters, and the whole tree is very large.
    const DEEPEST: usize = 21;
    let (mut text, mut file, mut previous) = (String::new(), "\"\"", "");
    for line in dump.lines() {
        let content = line.trim_start();
        if let Some(name) = content.strip_prefix("\"file\": ")
            && !previous.contains("includedFrom")
        {
            file = name.trim_end_matches(',');
        }
        previous = content;
        if line.len() - content.len() <= DEEPEST {
            if content.starts_with("\"mangledName\"") {
                text += &format!("\"inFile\": {file},");
            }
            text += content;
        }
    }
    text
}

/// Adds each symbol, or `None` for one that the header defines for itself.
fn gather(node: &Node, by_symbol: &mut BTreeMap<String, Option<Symbol>>) {
    for child in &node.inner {
        let has = |kind: &str| child.inner.iter().any(|part| part.kind == kind);
        let is_external = match child.kind.as_str() {
            "LinkageSpecDecl" => {
                gather(child, by_symbol);
                continue;
            }
            "FunctionDecl" if !child.is_implicit => {
                child.storage_class != "static" && (!has("CompoundStmt") || has("GNUInlineAttr"))
            }
            "VarDecl" => child.storage_class == "extern",
            _ => continue,
        };
        let symbol = Symbol { name: child.name.clone(), file: child.in_file.clone() };
        let entry = by_symbol.entry(child.mangled_name.clone()).or_insert(Some(symbol));
        if !is_external {
            *entry = None;
        }
    }
}
