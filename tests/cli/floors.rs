use std::collections::HashMap;

use regex::Regex;

use crate::harness::*;

#[test]
fn modules_import_only_from_the_floors_below_them() {
    let plan = std::fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let mut floors = HashMap::new();
    for row in Regex::new(r"(?m)^\| (\d) \| (.*?) \|").unwrap().captures_iter(&plan) {
        floors.extend(
            row[2]
                .split(", ")
                .map(|module| (module.trim_matches('`').to_owned(), row[1].parse::<u8>().unwrap())),
        );
    }
    let imports = Sandbox::new()
        .shell(&format!("cd {ROOT}/src && grep -roE 'crate::[a-z_]+' . --exclude testing.rs"), 0)
        .out;
    for import in Regex::new(r"(?m)^\./(\w+).*:crate::(\w+)$").unwrap().captures_iter(&imports) {
        let (from, to) = (&import[1], &import[2]);
        assert!(
            from == to || to == "testing" || floors[from] > floors[to] || floors[to] == 0,
            "{}",
            &import[0]
        );
    }
}
