//! Expands the two keys that save repetition in an experiment's file.
//!
//! `like = "name"` makes a TOML table inherit the keys of the first earlier table of its kind that has this
//! `name`, except those that it sets itself. `for = [{ x = "es" }, { x = "it" }]` makes a copy of the table
//! for each item, with `${x}` in its strings replaced. `like` is applied first, so a table can inherit a
//! `for`, and `like` must give the name as it is written, with any `${x}` still in it.

use toml::{Spanned, Value};

use super::document::{Document, Keys};
use crate::error::Result;

/// One table after expansion: it has its inherited keys, its variables are replaced, and `like` and `for` are
/// gone.
pub struct ExpandedTable {
    /// The byte offset in the file of the table as it was written, for error messages.
    pub offset: usize,
    pub keys: Keys,
}

/// Expands the tables of one kind, such as all `[[model]]`s, in their order.
pub fn expand_tables(document: &Document<'_>, tables: &[Spanned<Keys>]) -> Result<Vec<ExpandedTable>> {
    let mut earlier_tables: Vec<Keys> = Vec::new();
    let mut expanded = Vec::new();
    for table in tables {
        let offset = table.span().start;
        let mut keys = table.get_ref().clone();

        if let Some(like) = keys.remove("like") {
            let Some(parent) = earlier_tables.iter().find(|earlier| earlier.get("name") == Some(&like))
            else {
                let problem = format!("`like` names no earlier table: {like}");
                return Err(document.error(offset, problem, "give its name as it is written"));
            };
            for (key, value) in parent {
                keys.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
        earlier_tables.push(keys.clone());

        // Each item of `copies` holds one copy's variables. Without `for`, there is one copy that has none.
        let copies = keys.remove("for").map_or(Some(vec![toml::Table::new()]), list_of_tables);
        let Some(copies) = copies else {
            let help = "write it as for = [{ x = \"es\" }, { x = \"it\" }], and use ${x}";
            return Err(document.error(offset, "`for` is not a list of tables", help));
        };
        for variables in copies {
            let mut copy = keys.clone();
            for value in copy.values_mut() {
                substitute(value, &variables);
            }
            expanded.push(ExpandedTable { offset, keys: copy });
        }
    }
    Ok(expanded)
}

fn list_of_tables(value: Value) -> Option<Vec<toml::Table>> {
    value.as_array()?.iter().map(|item| item.as_table().cloned()).collect()
}

/// Replaces each `${name}` in a string, or in the strings of a list, by the value of that variable. A name
/// that is not among the `variables` stays, and so does the content of a nested table.
fn substitute(value: &mut Value, variables: &toml::Table) {
    match value {
        Value::String(text) => {
            for (name, variable) in variables {
                let replacement = variable.as_str().map_or_else(|| variable.to_string(), str::to_owned);
                *text = text.replace(&format!("${{{name}}}"), &replacement);
            }
        }
        Value::Array(items) => {
            for item in items {
                substitute(item, variables);
            }
        }
        _ => {}
    }
}
