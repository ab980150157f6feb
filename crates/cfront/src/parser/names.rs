//! The symbol table: what each name means, in each namespace and class.

use rocm_gen_parse::c::expression::Integer;
use rustc_hash::FxHashMap;

use crate::toolchain::Dialect;
use crate::types::{Parameter, Scopes, Type};
use crate::{Arena, Language, Target, Toolchain};

/// What an ordinary name stands for.
#[derive(Clone, Copy)]
pub(super) enum Entity<'a> {
    Type(Type<'a>),
    Constant(Integer),
    /// A function or a variable, or an enumerator of unknown value.
    Object(Type<'a>, Origin),
}

/// Where an object has been declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// In a system header.
    System,
    /// As this one of the unit's objects, the first of its overloads.
    Header(usize),
    Other,
}

/// The global scope, a namespace, or in C++ a class or an enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ScopeId(usize);

impl ScopeId {
    pub const GLOBAL: Self = Self(0);
}

struct Scope<'a> {
    parent: Option<ScopeId>,
    path: Scopes<'a>,
    is_namespace: bool,
    /// The namespaces whose names are visible here too.
    used: Vec<ScopeId>,
}

/// Looking through more `using namespace` than this would make reading quadratic.
const MOST_USED_NAMESPACES: usize = 64;

pub(crate) struct Names<'a> {
    pub arena: &'a Arena,
    pub target: Target,
    pub(super) dialect: Dialect,
    pub(super) current: ScopeId,
    /// The parameters of the lists that are being read, innermost last.
    pub(super) open_parameters: Vec<Parameter<'a>>,
    pub(super) open_parameter_lists: usize,
    scopes: Vec<Scope<'a>>,
    entities: FxHashMap<(ScopeId, &'a str), &'a Entity<'a>>,
    tags: FxHashMap<(ScopeId, &'a str), Type<'a>>,
    inner_scopes: FxHashMap<(ScopeId, &'a str), ScopeId>,
}

impl<'a> Names<'a> {
    pub fn new(arena: &'a Arena, toolchain: &Toolchain) -> Self {
        Self {
            arena,
            target: toolchain.target,
            dialect: toolchain.dialect,
            current: ScopeId::GLOBAL,
            open_parameters: Vec::new(),
            open_parameter_lists: 0,
            scopes: vec![Scope { parent: None, path: &[], is_namespace: true, used: Vec::new() }],
            entities: FxHashMap::default(),
            tags: FxHashMap::default(),
            inner_scopes: FxHashMap::default(),
        }
    }

    pub(super) fn path(&self, scope: ScopeId) -> Scopes<'a> {
        self.scopes[scope.0].path
    }

    /// The scope `name` inside the current one, which is made if it is new.
    pub(super) fn inner_scope(&mut self, name: Option<&'a str>, is_namespace: bool) -> ScopeId {
        if let Some(name) = name
            && let Some(&known) = self.inner_scopes.get(&(self.current, name))
        {
            return known;
        }
        let id = ScopeId(self.scopes.len());
        let mut path = self.path(self.current);
        if let Some(name) = name {
            path = self.arena.keep_slice(&[path, &[name]].concat());
            self.inner_scopes.insert((self.current, name), id);
        }
        self.scopes.push(Scope {
            parent: Some(self.current),
            path,
            is_namespace,
            used: Vec::new(),
        });
        id
    }

    /// The namespace that is the current scope, or is around it.
    pub(super) fn namespace(&self) -> ScopeId {
        let mut scope = self.current;
        while let Scope { is_namespace: false, parent: Some(parent), .. } = self.scopes[scope.0] {
            scope = parent;
        }
        scope
    }

    /// Makes the names of `namespace` visible in the current scope.
    pub(super) fn use_namespace(&mut self, namespace: ScopeId) {
        let mut added = self.scopes[namespace.0].used.clone();
        added.push(namespace);
        let used = &mut self.scopes[self.current.0].used;
        for namespace in added {
            if used.len() < MOST_USED_NAMESPACES && !used.contains(&namespace) {
                used.push(namespace);
            }
        }
    }

    pub(super) fn declare(&mut self, name: &'a str, entity: Entity<'a>) {
        self.declare_in(self.current, name, entity);
    }

    pub(super) fn declare_in(&mut self, scope: ScopeId, name: &'a str, entity: Entity<'a>) {
        self.entities.insert((scope, name), self.arena.keep(entity));
    }

    pub(super) fn declare_tag(&mut self, scope: ScopeId, name: &'a str, ty: Type<'a>) {
        self.tags.insert((scope, name), ty);
    }

    /// What `name` has been declared as in the current scope itself.
    pub(super) fn declared_here(&self, name: &'a str) -> Option<Entity<'a>> {
        self.entities.get(&(self.current, name)).map(|entity| **entity)
    }

    pub(super) fn tag_declared_here(&self, name: &'a str) -> Option<Type<'a>> {
        self.tags.get(&(self.current, name)).copied()
    }

    /// What `name` means in `scope` if that is given, and else where the parser is.
    pub(super) fn entity(&self, scope: Option<ScopeId>, name: &'a str) -> Option<Entity<'a>> {
        self.search(scope, |scope| match self.entities.get(&(scope, name)) {
            Some(entity) => Some(**entity),
            None if self.dialect.language == Language::C => None,
            None => self.tags.get(&(scope, name)).map(|&ty| Entity::Type(ty)),
        })
    }

    pub(super) fn type_of_name(&self, scope: Option<ScopeId>, name: &'a str) -> Option<Type<'a>> {
        match self.entity(scope, name)? {
            Entity::Type(ty) => Some(ty),
            _ => None,
        }
    }

    pub(super) fn tag(&self, scope: Option<ScopeId>, name: &'a str) -> Option<Type<'a>> {
        self.search(scope, |scope| self.tags.get(&(scope, name)).copied())
    }

    /// The scope that `name::` stands for.
    pub(super) fn scope(&self, scope: Option<ScopeId>, name: &'a str) -> Option<ScopeId> {
        // The C++ library is not read. What a C API takes from it, the C headers have too.
        if name == "std" {
            return Some(ScopeId::GLOBAL);
        }
        self.search(scope, |scope| self.inner_scopes.get(&(scope, name)).copied())
    }

    fn search<T>(&self, only: Option<ScopeId>, find: impl Fn(ScopeId) -> Option<T>) -> Option<T> {
        let mut id = only.unwrap_or(self.current);
        loop {
            let scope = &self.scopes[id.0];
            if let Some(found) = find(id) {
                return Some(found);
            }
            for &used in &scope.used {
                if let Some(found) = find(used) {
                    return Some(found);
                }
            }
            if only.is_some() {
                return None;
            }
            id = scope.parent?;
        }
    }
}
