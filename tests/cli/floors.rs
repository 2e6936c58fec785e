use std::collections::HashMap;

use regex::Regex;

use crate::harness::*;

fn grep(arguments: &str) -> String {
    Sandbox::new().shell(&format!("cd {ROOT}/src && grep -r {arguments}"), 0).out
}

#[test]
fn folders_import_only_from_the_floors_below_them() {
    let plan = std::fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let row = Regex::new(r"(?m)^\| (\d) \| `(\w+)/` \|").unwrap();
    let floors: HashMap<&str, &str> =
        row.captures_iter(&plan).map(|row| row.extract().1).map(|[floor, name]| (name, floor)).collect();
    for import in Regex::new(r"(?m)^\./(\w+)/.*:crate::(\w+)::$")
        .unwrap()
        .captures_iter(&grep("-oE 'crate::[a-z_]+::' ."))
    {
        let (from, to) = (&import[1], &import[2]);
        assert!(from == to || floors[from] > floors[to], "{}", &import[0]);
    }
}

#[test]
fn the_two_halves_stay_apart_and_clap_in_its_folder() {
    assert!(!grep("-h crate:: moses metrics").contains("crate::induction"));
    assert!(grep("-l clap .").lines().all(|file| file.starts_with("./cli/")));
}
