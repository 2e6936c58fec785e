//! Writes a score's signature: the list of all settings that the score depends on.
//!
//! Two scores can be compared only if their signatures agree. The notation is sacreBLEU's, as in
//! `nrefs:1|case:mixed|tok:13a`, or `#:1|c:mixed|tok:13a` in the short style.

/// One field of a signature: its name, its short name and its value.
pub type SignatureField = (&'static str, &'static str, String);

/// Joins the fields into a signature, under their short names if `is_short`.
pub fn signature(settings: &[SignatureField], is_short: bool) -> String {
    let mut fields = Vec::new();
    for (long_name, short_name, value) in settings {
        let name = if is_short { short_name } else { long_name };
        fields.push(format!("{name}:{value}"));
    }
    fields.join("|")
}

/// The field that says whether the texts were lower-cased.
pub fn case_field(is_lower_case: bool) -> SignatureField {
    let value = if is_lower_case { "lc" } else { "mixed" };
    ("case", "c", value.into())
}

/// The value of a field that is a switch.
pub fn yes_or_no(is_on: bool) -> String {
    if is_on { "yes" } else { "no" }.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_has_a_long_and_a_short_style() {
        let settings = [case_field(true), ("eff", "e", yes_or_no(false))];
        assert_eq!(signature(&settings, false), "case:lc|eff:no");
        assert_eq!(signature(&settings, true), "c:lc|e:no");
    }
}
