//! Holds the source to the rules of docs/architecture.md: a module imports only from lower layers, and no
//! files import each other in a circle. A `pub use` that only passes a name on is no import.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::harness::*;

static USE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^\s*(pub(?:\(\w+\))? )?use ([^;]+);").unwrap());

/// A module's or an item's path from the library's root, such as `["moses", "ini"]`.
type Path = Vec<String>;

/// The code of each module, without comments and unit tests.
struct Sources(BTreeMap<Path, String>);

impl Sources {
    fn read() -> Self {
        let comment = Regex::new("//.*").unwrap();
        let test_module = Regex::new(r"#\[cfg\(test\)\]\nmod \w+ \{").unwrap();
        let not_tests =
            "! -name tests.rs ! -name testing.rs ! -path '*/fuzz*' ! -name lib.rs ! -name main.rs";
        let files = Sandbox::new().shell(&format!("cd {ROOT}/src && find * -name '*.rs' {not_tests}"), 0).out;
        let module = |file: &str| {
            let text = std::fs::read_to_string(format!("{ROOT}/src/{file}")).unwrap();
            let code = comment.replace_all(test_module.split(&text).next().unwrap(), "").into_owned();
            let path = file.trim_end_matches(".rs").trim_end_matches("/mod");
            (path.split('/').map(str::to_owned).collect(), code)
        };
        Self(files.lines().map(module).collect())
    }

    /// Returns `None` for a path that leads to another crate.
    fn absolute(&self, module: &Path, written: &str) -> Option<Path> {
        let segments: Vec<String> = written.split(" as ").next()?.split("::").map(str::to_owned).collect();
        let is_child = self.0.contains_key(&[module, &segments[..1]].concat());
        let mut path = match segments[0].as_str() {
            "crate" if module[0] != "cli" => Vec::new(),
            "self" | "super" => module.clone(),
            _ if is_child => module.clone(),
            _ => return None,
        };
        for segment in segments {
            match segment.as_str() {
                "crate" | "self" => {}
                "super" => _ = path.pop(),
                _ => path.push(segment),
            }
        }
        Some(path)
    }

    /// Returns each name that a module brings in with `use`, its path, and whether the `use` is `pub`.
    fn uses(&self, module: &Path) -> Vec<(String, Path, bool)> {
        let mut uses = Vec::new();
        for statement in USE.captures_iter(&self.0[module]) {
            let (prefix, list) = statement[2].split_once('{').unwrap_or(("", &statement[2]));
            for item in list.trim_end_matches('}').split(',').map(str::trim).filter(|item| !item.is_empty()) {
                let name = item.rsplit([':', ' ']).next().unwrap().to_owned();
                let path = self.absolute(module, &format!("{prefix}{item}"));
                uses.extend(path.map(|path| (name, path, statement.get(1).is_some())));
            }
        }
        uses
    }

    /// Returns the module that defines an item, through any re-exports.
    fn home(&self, item: &Path) -> Option<Path> {
        let length = (1..=item.len()).rev().find(|&length| self.0.contains_key(&item[..length]))?;
        let module = item[..length].to_vec();
        match self.uses(&module).into_iter().find(|(name, ..)| Some(name) == item.get(length)) {
            Some((_, original, _)) if original != item[..=length] => self.home(&original),
            _ => Some(module),
        }
    }

    /// Returns, for each module, the modules whose items it uses.
    fn imports(&self) -> BTreeMap<&Path, BTreeSet<Path>> {
        let inline_path = Regex::new(r"[^\w:$]([a-z_]+(?:::\w+)+)").unwrap();
        let mut imports = BTreeMap::new();
        for (module, code) in &self.0 {
            let body = USE.replace_all(code, "");
            let is_used = |name: &str| {
                body.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name)
            };
            let is_passed_on = |name: &str| !is_used(name) || body.contains(&format!("mod {name};"));
            let uses =
                self.uses(module).into_iter().filter(|(name, _, is_pub)| !(*is_pub && is_passed_on(name)));
            let inline =
                inline_path.captures_iter(&body).filter_map(|found| self.absolute(module, &found[1]));
            let homes = uses.map(|(_, path, _)| path).chain(inline).filter_map(|path| self.home(&path));
            imports.insert(module, homes.filter(|home| home != module).collect());
        }
        imports
    }
}

#[test]
fn modules_import_only_from_lower_layers_and_never_in_a_circle() {
    let architecture = std::fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let mut layers = BTreeMap::new();
    let name = Regex::new(r"`(\w+)").unwrap();
    for row in Regex::new(r"(?m)^\| (\d+) \| (.*?) \|").unwrap().captures_iter(&architecture) {
        layers.extend(
            name.captures_iter(&row[2]).map(|name| (name[1].to_owned(), row[1].parse::<u8>().unwrap())),
        );
    }
    let sources = Sources::read();
    let mut imports = sources.imports();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 1000, "the imports were not found");

    let mut upwards = Vec::new();
    for (from, imported) in &imports {
        let is_upwards = |to: &&Path| from[0] != to[0] && layers[&from[0]] <= layers[&to[0]];
        upwards.extend(imported.iter().filter(is_upwards).map(|to| (from.join("/"), to.join("/"))));
    }
    assert_eq!(upwards, []);

    // Taking away the modules that import none of the remaining ones leaves only circles and their users.
    while let Some(&leaf) =
        imports.keys().find(|module| imports[*module].iter().all(|to| !imports.contains_key(to)))
    {
        imports.remove(leaf);
    }
    assert!(imports.is_empty(), "there is a circle among {:?}", imports.keys());
}

#[test]
fn the_moses_half_knows_no_vectors_and_clap_stays_in_its_folder() {
    let grep =
        |arguments: &str| Sandbox::new().shell(&format!("cd {ROOT}/src && grep -r {arguments}"), 0).out;
    assert!(!grep("-h crate:: moses metrics").contains("crate::induction"));
    assert!(grep("-l clap .").lines().all(|file| file.starts_with("./cli/")));
}
