//! Reads a crate's source, and finds the file that defines what each path in it names.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree, Visibility};

/// A path such as `crate::git::Repo`, by its segments.
pub type Segments = Vec<String>;

/// One file of product code. Its tests are left out.
#[derive(Default)]
pub struct Module {
    /// The names of its items.
    defined: BTreeSet<String>,
    /// The names of its structs, enums, traits and type aliases.
    pub types: Vec<String>,
    /// What each imported name stands for.
    imports: BTreeMap<String, Segments>,
    /// Every path that it uses: in an import, an expression, a type, a pattern or a macro. A
    /// re-export is no use.
    used: Vec<Segments>,
    children: Vec<String>,
}

/// The modules of a crate, by their paths.
pub struct Source(pub BTreeMap<Segments, Module>);

/// What a path names.
#[derive(PartialEq)]
pub enum Target {
    /// An item of this module.
    Own(Segments),
    /// Something in another crate, by its full path.
    Foreign(String),
}

impl Source {
    /// `read` gives the text of the module with a path, starting from the root's, which is empty.
    pub fn new(read: &dyn Fn(&[String]) -> String) -> Self {
        let mut modules = BTreeMap::new();
        let mut waiting = vec![Segments::new()];
        while let Some(path) = waiting.pop() {
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&read(&path)).unwrap());
            for child in &module.children {
                waiting.push([&path[..], std::slice::from_ref(child)].concat());
            }
            modules.insert(path, module);
        }
        Self(modules)
    }

    /// All that a module names.
    pub fn targets(&self, module: &Segments) -> Vec<Target> {
        self.0[module]
            .used
            .iter()
            .filter_map(|path| self.resolve(module, path))
            .collect()
    }

    /// Follows imports and re-exports. `None` for a module, or for a local name.
    fn resolve(&self, from: &Segments, path: &[String]) -> Option<Target> {
        let (first, rest) = path.split_first()?;
        let module = &self.0[from];
        match first.as_str() {
            "crate" => self.resolve(&Segments::new(), rest),
            "self" => self.resolve(from, rest),
            "super" => self.resolve(&from[..from.len() - 1].to_vec(), rest),
            _ if !rest.is_empty() && module.children.contains(first) => {
                self.resolve(&[&from[..], std::slice::from_ref(first)].concat(), rest)
            }
            _ if module.defined.contains(first) => Some(Target::Own(from.clone())),
            _ => match module.imports.get(first) {
                Some(import) if import[0] != *first => {
                    self.resolve(from, &[&import[..], rest].concat())
                }
                _ if rest.is_empty() => None,
                _ => Some(Target::Foreign(path.join("::"))),
            },
        }
    }
}

impl Module {
    fn add_import(&mut self, tree: &UseTree, mut prefix: Segments, is_reexport: bool) {
        let (last, name) = match tree {
            UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                return self.add_import(&path.tree, prefix, is_reexport);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_import(tree, prefix.clone(), is_reexport);
                }
                return;
            }
            UseTree::Glob(_) => ("*".to_owned(), None),
            UseTree::Name(name) => (name.ident.to_string(), None),
            UseTree::Rename(rename) => (rename.ident.to_string(), Some(rename.rename.to_string())),
        };
        if last != "self" {
            prefix.push(last);
        }
        if !is_reexport {
            self.used.push(prefix.clone());
        }
        self.imports.insert(
            name.unwrap_or_else(|| prefix.last().unwrap().clone()),
            prefix,
        );
    }

    /// A macro's arguments are only tokens, so each run of names joined by `::` counts as a path.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut path = Segments::new();
        let mut punctuation = String::new();
        for token in tokens {
            match token {
                TokenTree::Punct(mark) => punctuation.push(mark.as_char()),
                TokenTree::Ident(name) => {
                    if punctuation != "::" {
                        self.used.push(std::mem::take(&mut path));
                    }
                    if !punctuation.ends_with('.') {
                        path.push(name.to_string());
                    }
                    punctuation.clear();
                }
                TokenTree::Group(group) => {
                    self.add_tokens(group.stream());
                    punctuation.push(' ');
                }
                TokenTree::Literal(_) => punctuation.push(' '),
            }
        }
        self.used.push(path);
    }
}

impl<'a> Visit<'a> for Module {
    fn visit_item(&mut self, item: &'a Item) {
        let (attributes, name, is_type) = match item {
            Item::Struct(it) => (&it.attrs, Some(&it.ident), true),
            Item::Enum(it) => (&it.attrs, Some(&it.ident), true),
            Item::Trait(it) => (&it.attrs, Some(&it.ident), true),
            Item::Type(it) => (&it.attrs, Some(&it.ident), true),
            Item::Fn(it) => (&it.attrs, Some(&it.sig.ident), false),
            Item::Const(it) => (&it.attrs, Some(&it.ident), false),
            Item::Static(it) => (&it.attrs, Some(&it.ident), false),
            Item::Impl(it) => (&it.attrs, None, false),
            Item::Mod(it) => (&it.attrs, None, false),
            Item::Use(it) => (&it.attrs, None, false),
            Item::Macro(it) => (&it.attrs, None, false),
            _ => return,
        };
        if is_for_tests(attributes) {
            return;
        }
        if let Some(name) = name {
            self.defined.insert(name.to_string());
            if is_type {
                self.types.push(name.to_string());
            }
        }
        match item {
            Item::Use(import) => {
                let is_reexport = !matches!(import.vis, Visibility::Inherited);
                self.add_import(&import.tree, Segments::new(), is_reexport);
            }
            Item::Mod(module) if module.content.is_none() => {
                self.children.push(module.ident.to_string())
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_impl_item_fn(&mut self, function: &'a syn::ImplItemFn) {
        if !is_for_tests(&function.attrs) {
            visit::visit_impl_item_fn(self, function);
        }
    }

    fn visit_variant(&mut self, variant: &'a syn::Variant) {
        if !is_for_tests(&variant.attrs) {
            visit::visit_variant(self, variant);
        }
    }

    fn visit_path(&mut self, path: &'a syn::Path) {
        self.used.push(
            path.segments
                .iter()
                .map(|segment| segment.ident.to_string())
                .collect(),
        );
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &'a syn::Macro) {
        self.add_tokens(call.tokens.clone());
        visit::visit_macro(self, call);
    }

    fn visit_visibility(&mut self, _: &'a Visibility) {}
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let list = attribute.meta.require_list();
        attribute.path().is_ident("cfg") && list.is_ok_and(|list| list.tokens.to_string() == "test")
    })
}
