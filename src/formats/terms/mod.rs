//! Termbases: TBX, TMX, MultiTerm's XML, and sheets. Each is a list of concepts, and a concept has
//! terms in several languages.

mod sheet;
mod xml;

use std::path::Path;

use super::file::Content;
use super::sheet::{Status, languages};
use crate::lexicon::{Lexicon, TERM, TableOption};
use crate::support::error::{Error, Result};
use crate::support::language::{Expected, Language};
use crate::support::progress::Progress;

/// Beside a preferred term, an admitted one is there to be seen, and no language model lifts it above.
const ADMITTED: f32 = 1e-15;

struct Term {
    language: Language,
    text: String,
    status: Status,
}

#[derive(Default)]
struct Concept {
    terms: Vec<Term>,
    /// Its terms are the same in every language.
    is_kept: bool,
}

/// A source, a target, and the target's status.
type Pair = (String, String, Status);

/// All files' terms. Forbidden ones are withheld.
pub fn read(paths: &[impl AsRef<Path>], expected: &Expected, progress: &dyn Progress) -> Result<Lexicon> {
    let mut pairs = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let own = match Content::of(path)? {
            Content::Sheet(sheet) => sheet::read(sheet, expected, progress)?,
            Content::Xml(document) => paired(path, &xml::concepts(path, &document)?, expected, progress)?,
        };
        if own.is_empty() {
            return Err(Error::in_file(
                path,
                "the file has no term in both languages",
                "check --source-lang and --target-lang",
            ));
        }
        pairs.extend(own);
    }
    pairs.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(Lexicon {
        entries: pairs.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0.clone(), options(same))).collect(),
    })
}

/// What one concept prefers and another forbids is still right for the first.
fn options(pairs: &[Pair]) -> Vec<TableOption> {
    let has_preferred = pairs.iter().any(|(.., status)| *status == Status::Preferred);
    let forbidden: foldhash::HashSet<&String> =
        pairs.iter().filter(|pair| pair.2 == Status::Forbidden).map(|pair| &pair.1).collect();
    let option = |(_, target, status): &Pair| {
        let score = match status {
            Status::Preferred => 1.0,
            _ if forbidden.contains(target) => 0.0,
            _ if has_preferred => ADMITTED,
            _ => 1.0,
        };
        TableOption { confidence: score.ceil(), ..TableOption::new(target, score, TERM) }
    };
    let mut options = pairs.iter().map(option).collect();
    crate::lexicon::rank(&mut options);
    options
}

/// Every source term with every target term of its concept.
fn paired(
    path: &Path,
    concepts: &[Concept],
    expected: &Expected,
    progress: &dyn Progress,
) -> Result<Vec<Pair>> {
    let all = || concepts.iter().flat_map(|concept| &concept.terms).map(|term| &term.language);
    let mut named: Vec<&Language> = Vec::new();
    all().for_each(|language| named.extend((!named.contains(&language)).then_some(language)));
    if named.len() < 2 {
        return Ok(Vec::new());
    }
    let [source, target] = languages::choose(path, &languages::directions(&named), expected, progress)?;
    let region =
        region(path, all().filter(|language| **language == target), expected.stated.target_lang.as_ref())?;
    let mut pairs = Vec::new();
    for Concept { terms, is_kept } in concepts {
        let in_region = |region: &str| {
            terms
                .iter()
                .filter(|term| term.language == target && term.language.region() == region)
                .collect::<Vec<_>>()
        };
        let targets =
            Some(in_region(&region)).filter(|found| !found.is_empty()).unwrap_or_else(|| in_region(""));
        for Term { text, .. } in terms.iter().filter(|term| term.language == source) {
            pairs.extend(targets.iter().map(|target| (text.clone(), target.text.clone(), target.status)));
            pairs.extend(
                (*is_kept && targets.is_empty()).then(|| (text.clone(), text.clone(), Status::Admitted)),
            );
        }
    }
    Ok(pairs)
}

/// The target's region: the one that is asked for, or none, or the file's only one.
fn region<'a>(
    path: &Path,
    targets: impl Iterator<Item = &'a Language>,
    stated: Option<&Language>,
) -> Result<String> {
    let regions: std::collections::BTreeMap<&str, &Language> =
        targets.map(|language| (language.region(), language)).collect();
    let asked =
        [stated.map_or("", Language::region), ""].into_iter().find(|region| regions.contains_key(region));
    asked.or(regions.keys().next().copied().filter(|_| regions.len() == 1)).map(str::to_owned).ok_or_else(
        || {
            let names: Vec<String> =
                regions.iter().map(|(region, language)| format!("{language}-{region}")).collect();
            Error::in_file(
                path,
                format!("the file has the targets {}", names.join(" and ")),
                "name one with --target-lang",
            )
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::language::Languages;
    use crate::support::progress::Silent;
    use crate::support::testing::{assert_fails, file};

    fn terms(content: impl AsRef<[u8]>, target: &str) -> Result<String> {
        let stated = Languages { source_lang: "de".parse().ok(), target_lang: target.parse().ok() };
        let entries = read(&[file(content).path()], &Expected::stated(&stated), &Silent)?.entries;
        let rows = entries.iter().flat_map(|(source, rows)| {
            rows.iter().map(move |row| format!("{source}={}:{} ", row.target, row.scores.direct.round()))
        });
        Ok(rows.collect())
    }

    #[test]
    fn every_format_gives_the_same_terms() {
        let tbx_2008 = r#"<martif><text><body><termEntry><langSet xml:lang="en-US">
            <ntig><termGrp><term>disc</term><termNoteGrp><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termNoteGrp></termGrp></ntig>
            <tig><term><hi>hard</hi> disk</term><termNote type="forbidden">false</termNote><termComp>x</termComp></tig></langSet>
            <langSet xml:lang="fr"><tig><term>disque</term></tig></langSet>
            <langSet xml:lang="DE"><tig><term>Platte</term></tig></langSet></termEntry></body></text></martif>"#;
        let tbx_2019 = r#"<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry>
            <langSec xml:lang="de"><termSec><term>Platte</term></termSec></langSec>
            <langSec xml:lang="en"><termSec><term>hard disk</term></termSec>
            <termSec><term>disc</term><min:administrativeStatus>supersededTerm-admn-sts</min:administrativeStatus></termSec></langSec>
            </conceptEntry></body></text></tbx>"#;
        let multiterm = r#"<mtf><conceptGrp><languageGrp><language type="Deutsch" lang="DE"/><termGrp><term>Platte</term></termGrp></languageGrp>
            <languageGrp><language type="English"/><termGrp><term>hard disk</term></termGrp>
            <termGrp><term>disc</term><descripGrp><descrip type="Status">Forbidden</descrip></descripGrp></termGrp></languageGrp></conceptGrp></mtf>"#;
        let multiterm: Vec<u8> =
            format!("\u{feff}{multiterm}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let sheets = [
            "Platte\thard disk\nPlatte\tdisc\tforbidden\n",
            "E_ID|L_CODE|T_TERM|T_EVALUATION\n7|en|hard disk|\n7|en|disc|Deprecated\n7|de|Platte|\n8|en|alone|\n",
            "Entry_ID,German_Def,German,Term_Info,English_United_States,Term_Info,English_United_States,Term_Info\n1,,Platte,,disc,CasePermissive;NonTerm,hard disk,HalfPrefix\n",
        ];
        for saved in
            [tbx_2008, tbx_2019].iter().chain(&sheets).map(|text| text.as_bytes()).chain([&multiterm[..]])
        {
            assert_eq!(
                terms(saved, "en").unwrap(),
                "Platte=hard disk:1 Platte=disc:0 ",
                "{}",
                saved.escape_ascii()
            );
        }
    }

    #[test]
    fn a_translation_memory_loses_its_codes_and_a_region_is_chosen() {
        let tmx = r#"<tmx><body><tu><tuv xml:lang="en-GB"><seg><bpt i="1">&lt;b></bpt>colour<ept i="1">&lt;/b></ept></seg></tuv>
            <tuv lang="de"><seg>Farbe</seg></tuv><tuv xml:lang="en-US"><seg>color</seg></tuv></tu></body></tmx>"#;
        assert_eq!(terms(tmx, "en-gb").unwrap(), "Farbe=colour:1 ");
        assert_fails(terms(tmx, "en"), "the targets en-gb and en-us");
    }
}
