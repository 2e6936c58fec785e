//! Tables that start from an earlier one (`like`), and tables that stand for several (`for`).

use toml::{Spanned, Value};

use super::keys::{Document, Keys};
use crate::error::Result;

/// Each table's keys in full, with its place in the file.
pub fn expand(document: &Document<'_>, tables: &[Spanned<Keys>]) -> Result<Vec<(usize, Keys)>> {
    let (mut complete, mut expanded): (Vec<Keys>, _) = (Vec::new(), Vec::new());
    for table in tables {
        let (place, mut keys) = (table.span().start, table.get_ref().clone());
        if let Some(like) = keys.remove("like") {
            let earlier = complete.iter().find(|earlier| earlier.get("name") == Some(&like));
            let unknown = || {
                document.error(
                    place,
                    format!("`like` names no earlier table: {like}"),
                    "give its name as it is written",
                )
            };
            earlier
                .ok_or_else(unknown)?
                .iter()
                .for_each(|(key, value)| _ = keys.entry(key.clone()).or_insert(value.clone()));
        }
        complete.push(keys.clone());
        let rounds = keys.remove("for").map_or(Ok(vec![toml::Table::new()]), Value::try_into);
        let help = "write it as for = [{ x = \"es\" }, { x = \"it\" }], and use ${x}";
        for variables in rounds.map_err(|_| document.error(place, "`for` is no list of tables", help))? {
            expanded.push((
                place,
                keys.iter().map(|(key, value)| (key.clone(), filled(value, &variables))).collect(),
            ));
        }
    }
    Ok(expanded)
}

fn filled(value: &Value, variables: &toml::Table) -> Value {
    let fill = |text: String, (name, value): (&String, &Value)| {
        text.replace(
            &format!("${{{name}}}"),
            &value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        )
    };
    match value {
        Value::String(text) => variables.iter().fold(text.clone(), fill).into(),
        Value::Array(values) => Value::Array(values.iter().map(|value| filled(value, variables)).collect()),
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use crate::jobs::experiment::Config;
    use crate::testing::{assert_fails, file};

    #[test]
    fn a_table_repeats_and_inherits() {
        let text = "[[model]]\nname = 'a.${x}'\nfor = [{ x = 'es' }, { x = 'it' }]\ndictionary = ['/${x}']\nrank = 1\n\
            [[model]]\nname = 'b.${x}'\nlike = 'a.${x}'\nrank = 2\n";
        let models = Config::read(file(text).path()).unwrap().models;
        let shown = models.iter().map(|model| (&model.name, &model.settings.training));
        let shown: Vec<_> = shown
            .map(|(name, job)| {
                format!("{name} {} {}", job.dictionary[0].display(), job.settings.rank.unwrap())
            })
            .collect();
        assert_eq!(shown, ["a.es /es 1", "a.it /it 1", "b.es /es 2", "b.it /it 2"]);
        assert_fails(
            Config::read(file(text.replace("like = 'a", "like = 'c")).path()),
            ":6: `like` names no earlier table",
        );
    }
}
