//! Writes the JSON of sacreBLEU's output byte for byte as Python's `json.dumps` does.
//!
//! Each function returns a piece of JSON text. The values in objects and lists are such pieces too, and
//! `indent` is put before each of their lines. Only what that output needs is covered: objects and lists that
//! are not empty, and finite numbers below 10¹⁶.

/// Writes an object with one member on each line, in the order given. The names are not escaped.
pub fn object(members: &[(&str, String)], indent: &str) -> String {
    let lines: Vec<String> = members.iter().map(|(name, value)| format!("\"{name}\": {value}")).collect();
    format!("{{\n{}\n}}", indented(&lines, indent))
}

/// Writes a list with one item on each line.
pub fn list(items: &[String], indent: &str) -> String {
    format!("[\n{}\n]", indented(items, indent))
}

fn indented(items: &[String], indent: &str) -> String {
    indent.to_owned() + &items.join(",\n").replace('\n', &format!("\n{indent}"))
}

/// Writes a number, or `null`. Python gives an exponent at least two digits, as in `1e-05`.
pub fn number(value: Option<f64>) -> String {
    let Some(value) = value else { return "null".into() };
    let text = format!("{value:?}");
    match text.split_once("e-") {
        Some((digits, exponent)) => format!("{digits}e-{exponent:0>2}"),
        None => text,
    }
}

/// Writes a string, and leaves characters beyond ASCII as they are.
pub fn string(text: &str) -> String {
    serde_json::json!(text).to_string()
}

/// Writes a string with `\u` escapes for all but printable ASCII, which is Python's default.
pub fn ascii_string(text: &str) -> String {
    let mut escaped = String::new();
    for unit in string(text).encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..=b'~') => escaped.push(byte.into()),
            _ => escaped += &format!("\\u{unit:04x}"),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_is_that_of_python() {
        let members = [("name", ascii_string("Bär")), ("p", number(Some(0.00001))), ("ci", number(None))];
        assert_eq!(
            list(&[object(&members, " ")], " "),
            "[\n {\n  \"name\": \"B\\u00e4r\",\n  \"p\": 1e-05,\n  \"ci\": null\n }\n]"
        );
    }
}
