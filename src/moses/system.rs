//! A Moses system: its phrase tables, reordering tables and language models, and the syntax of its input.
//!
//! A [`System`] is made from an ini or from a bare phrase table, without reading any table. Systems that
//! lexfill cannot serve, such as those that take lattices, are refused here. Its methods tell how Moses
//! would behave.

use std::path::{Path, PathBuf};

use super::ini::{Feature, Ini, is_true};
use super::input::InputSyntax;
use super::paths::absolute_for_moses;
use super::programs::locate;
use super::reordering::ReorderingTable;
use super::steps::assign_decoding_paths;
use super::table::STANDARD_SCORES;
use super::table_feature::{DEFAULT_TABLE_LIMIT, PhraseTable, is_table};
use crate::error::Result;
use crate::text::tokens;

/// Moses looks up phrases of at most this many words unless `max-phrase-length` says otherwise.
pub const DEFAULT_MAX_PHRASE_LENGTH: usize = 20;

/// The files and settings of the system that is to be augmented or run.
#[derive(Default)]
pub struct System {
    /// The ini is `None` for a bare phrase table.
    pub ini: Option<Ini>,
    /// The phrase tables in the ini's order, by which `[mapping]` numbers them.
    pub tables: Vec<PhraseTable>,
    pub reorderings: Vec<ReorderingTable>,
    /// The KenLM, SRILM and IRSTLM language models over words, which are factor 0. Any other language model
    /// is left out.
    pub language_models: Vec<LanguageModelFeature>,
    pub syntax: InputSyntax,
    pub aids: BinaryFileAids,
}

/// A language model as the ini describes it.
pub struct LanguageModelFeature {
    /// The number of the feature's line in the ini.
    pub line: usize,
    pub path: PathBuf,
    pub weight: f32,
    /// Whether Moses reads the file with KenLM, and so needs ARPA text or a KenLM binary.
    pub is_kenlm: bool,
}

/// What the user supplies so that lexfill can work with the binarised files that it cannot read.
#[derive(Clone, Default)]
pub struct BinaryFileAids {
    /// The text table that the binarised main table was made from, from `--table`.
    pub text_table: Option<PathBuf>,
    /// The user's Moses program, from `--moses`.
    pub moses: Option<PathBuf>,
    /// What Moses' `-output-unknowns` wrote for the text, from `--unknowns`.
    pub unknowns: Option<PathBuf>,
    /// A list of the language model's words, from `--target-vocabulary`.
    pub target_vocabulary: Option<PathBuf>,
}

impl System {
    /// A system of which only the phrase table is known. The table is taken to be a text file.
    pub fn from_table(path: &Path) -> Self {
        let table = PhraseTable {
            path: path.to_owned(),
            is_text: true,
            limit: DEFAULT_TABLE_LIMIT,
            decoding_path: Some(0),
            ..PhraseTable::default()
        };
        Self { tables: vec![table], ..Self::default() }
    }

    pub fn from_ini(ini: Ini) -> Result<Self> {
        let mut system = Self::default();
        for feature in ini.features() {
            match feature.kind.as_str() {
                _ if is_table(&feature) => system.tables.push(PhraseTable::from_feature(&ini, feature)?),
                "LexicalReordering" => system.reorderings.push(ReorderingTable::from_feature(&ini, feature)?),
                "KENLM" | "SRILM" | "IRSTLM" if feature.get("factor").is_none_or(|factor| factor == "0") => {
                    system.language_models.push(LanguageModelFeature {
                        line: feature.line,
                        path: ini.locate(ini.required(&feature, "path")?),
                        weight: feature.first_weight(),
                        is_kenlm: feature.kind == "KENLM",
                    });
                }
                _ => {}
            }
        }
        assign_decoding_paths(&ini, &mut system.tables)?;
        let main_feature = system.main_table().feature.as_ref().expect("an ini's tables have features");
        system.syntax = input_syntax(&ini, main_feature)?;
        Ok(Self { ini: Some(ini), ..system })
    }

    /// The tables that Moses consults, of which there is at least one.
    pub fn used_tables(&self) -> impl Iterator<Item = &PhraseTable> {
        self.tables.iter().filter(|table| table.decoding_path.is_some())
    }

    /// The table that new entries imitate: the first on the decoding path with the lowest number.
    pub fn main_table(&self) -> &PhraseTable {
        self.used_tables().min_by_key(|table| table.decoding_path).expect("a system uses a table")
    }

    /// The text file with the main table's entries. For a binarised table, it is the one that the user has
    /// named, if any.
    pub fn main_table_text(&self) -> Option<&Path> {
        let table = self.main_table();
        if table.is_text { Some(&table.path) } else { self.aids.text_table.as_deref() }
    }

    /// Returns the system with text tables in place of binarised ones, as far as there are any: the main
    /// table that the user has named, and each reordering table that lies beside its binarised form.
    pub fn with_text_tables(&self) -> Result<Option<Self>> {
        let (Some(mut ini), Some(text_table)) = (self.ini.clone(), &self.aids.text_table) else {
            return Ok(None);
        };
        if let Some(main) = &self.main_table().feature {
            // An unnamed feature would change its name with its kind, and lose its weights.
            ini.set_argument(main.line, "name", &main.name);
            ini.set_kind(main.line, "PhraseDictionaryMemory");
            ini.set_argument(main.line, "path", &absolute_for_moses(text_table)?);
        }
        for reordering in &self.reorderings {
            if let Some(text) = reordering.text_beside_binary() {
                ini.set_argument(reordering.feature.line, "path", &absolute_for_moses(&text)?);
            }
        }
        self.with_ini(ini).map(Some)
    }

    /// Returns the system of another `ini`, with this one's encoding and aids.
    pub fn with_ini(&self, ini: Ini) -> Result<Self> {
        let mut system = Self::from_ini(ini)?;
        system.syntax.codec = self.syntax.codec;
        system.aids = self.aids.clone();
        if system.main_table().is_text {
            system.aids.text_table = None;
        }
        Ok(system)
    }

    /// Whether the system is hierarchical or syntax-based, and so uses a chart decoder.
    pub fn is_chart(&self) -> bool {
        // The algorithms 0 (normal) and 1 (cube pruning) are the phrase-based ones.
        self.ini
            .iter()
            .flat_map(|ini| ini.values("search-algorithm"))
            .any(|(_, algorithm)| !["0", "1"].contains(&algorithm))
    }

    /// Whether Moses reads each line as a tree, which may also be plain text. `train-model.perl
    /// -hierarchical` writes that setting.
    pub fn reads_trees(&self) -> bool {
        self.ini.as_ref().is_some_and(|ini| ini.first("inputtype") == Some("3"))
    }

    /// Whether the user's decoder is moses2, going by its name or by that of the file it links to.
    pub fn runs_moses2(&self) -> bool {
        let Some(moses) = &self.aids.moses else { return false };
        let is_named_so =
            |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("moses2"));
        // `locate` looks a bare program name up in PATH.
        is_named_so(moses) || locate(moses).canonicalize().is_ok_and(|file| is_named_so(&file))
    }

    /// Returns the reason if the system cannot be given competing options, such as those for rare words and
    /// spans. A bare table has no weights, and is not refused for that.
    pub fn why_no_competing_options(&self) -> Option<&'static str> {
        let table = self.main_table();
        if self.is_chart() {
            Some("the system is hierarchical")
        } else if table.feature.as_ref().is_some_and(|feature| feature.factor_counts() != [1, 1]) {
            Some("the table is factored")
        } else if table.weights.is_some() && self.language_model_ratio().is_none() {
            Some("none of the table's weights is positive")
        } else {
            None
        }
    }

    /// The number of words in the longest source phrase that Moses looks up.
    pub fn max_phrase_length(&self) -> usize {
        self.ini
            .as_ref()
            .and_then(|ini| ini.first("max-phrase-length")?.parse().ok())
            .unwrap_or(DEFAULT_MAX_PHRASE_LENGTH)
    }

    /// Whether Moses drops or marks an unknown word instead of just copying it. An entry for the copy would
    /// make the word known, and so prevent that.
    pub fn drops_or_marks_copies(&self) -> bool {
        // moses2 has these settings as arguments of the feature.
        let by_feature = |feature: &Feature| {
            feature.kind == "UnknownWordPenalty"
                && (feature.get("drop").is_some_and(is_true)
                    || feature.get("prefix").or(feature.get("suffix")).is_some())
        };
        self.ini.as_ref().is_some_and(|ini| {
            ini.is_on("drop-unknown") || ini.is_on("mark-unknown") || ini.features().iter().any(by_feature)
        })
    }

    /// The sum of the main table's positive weights. Only the ratios of an ini's weights matter to the
    /// decoder, so this sum serves as the unit for the other weights.
    pub fn table_weight(&self) -> f32 {
        self.main_table().weights.iter().flatten().map(|weight| weight.max(0.0)).sum()
    }

    /// How much the language models count beside the main table: their weight, divided by the sum of the
    /// positive weights of the table's first four scores, which are its phrase and lexical probabilities. It
    /// is `None` if none of those weights is positive, and without an ini.
    pub fn language_model_ratio(&self) -> Option<f32> {
        let weights = self.main_table().weights.iter().flatten().take(STANDARD_SCORES);
        let table_weight: f32 = weights.map(|weight| weight.max(0.0)).sum();
        let language_model_weight: f32 = self.language_models.iter().map(|model| model.weight).sum();
        (table_weight > 0.0).then_some(language_model_weight / table_weight)
    }

    /// The first weight of the first feature of this kind, such as "WordPenalty"; zero if there is no such
    /// feature.
    pub fn weight_of(&self, kind: &str) -> f32 {
        self.ini
            .iter()
            .flat_map(Ini::features)
            .find(|feature| feature.kind == kind)
            .map_or(0.0, |feature| feature.first_weight())
    }

    /// The ini, the existing files that it names, and the paths of all tables and language models, whether or
    /// not these exist. A file may be listed twice.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        if let Some(ini) = &self.ini {
            files.push(ini.path().to_owned());
            files.extend(ini.files());
        }
        files.extend(self.tables.iter().map(|table| table.path.clone()));
        files.extend(self.reorderings.iter().map(|reordering| reordering.path.clone()));
        files.extend(self.language_models.iter().map(|model| model.path.clone()));
        files.extend(self.aids.text_table.clone());
        // A kind of table that has no file has an empty path.
        files.retain(|path| path != Path::new(""));
        files
    }
}

/// Works out from the ini how the input is written. Fails for input types and factors that lexfill cannot
/// serve.
fn input_syntax(ini: &Ini, main_table: &Feature) -> Result<InputSyntax> {
    let has_trees = check_input_type(ini)?;
    check_factors(ini, main_table)?;

    let factor_delimiter = match ini.first("factor-delimiter") {
        None => "|",
        Some("none") => "",
        Some(delimiter) => delimiter,
    };
    let [source_factors, _] = main_table.factor_counts();
    // With "pass-through", Moses takes tags for ordinary words, unless it reads trees. With "ignore", it
    // removes them. With any other mode, it also obeys them: it uses the translations in them.
    let xml_mode = ini.first("xml-input").unwrap_or("pass-through");
    let reads_tags = has_trees || xml_mode != "pass-through";
    let brackets = stated_brackets(ini).unwrap_or_else(|| ["<", ">"].map(str::to_owned));
    Ok(InputSyntax {
        factor_delimiter: factor_delimiter.to_owned(),
        source_factors,
        brackets: reads_tags.then_some(brackets),
        obeys_tags: !["pass-through", "ignore"].contains(&xml_mode),
        ..InputSyntax::default()
    })
}

/// Fails unless the main table translates the words themselves. Both its sides must start with factor 0, its
/// source factors must be the first ones of `input-factors`, and those must start with 0 too.
fn check_factors(ini: &Ini, main_table: &Feature) -> Result<()> {
    let input_factors: Vec<&str> = ini.values("input-factors").map(|(_, factor)| factor).collect();
    let [source, target] = main_table.factors();
    // The added commas keep the list "0,1" from matching the start of "0,10".
    let reads_first_factors =
        source == "0" || format!("{},", input_factors.join(",")).starts_with(&format!("{source},"));
    if !source.starts_with('0') || !target.starts_with('0') || !reads_first_factors {
        let problem = format!(
            "the table maps factors {source} to {target}, so it does not translate the words themselves"
        );
        let help = "lexfill needs a first table whose two sides start with factor 0";
        return Err(ini.error(main_table.line, problem, help));
    }
    if let Some((line, factor)) = ini.values("input-factors").next()
        && factor != "0"
    {
        let help = "lexfill needs a token's word to be its first factor";
        return Err(ini.error(line, "`input-factors` does not start with 0", help));
    }
    Ok(())
}

/// The opening and closing bracket that `xml-brackets` names, whether or not `xml-input` is on. It is `None`
/// unless the setting has exactly two words.
pub fn stated_brackets(ini: &Ini) -> Option<[String; 2]> {
    let brackets: Vec<String> = tokens(ini.first("xml-brackets")?).map(str::to_owned).collect();
    brackets.try_into().ok()
}

/// Fails unless the ini's `inputtype` is unset, 0 or 3, and returns whether it is 3. That stands for trees,
/// written as XML tags. Hierarchical systems have that setting even for plain text.
fn check_input_type(ini: &Ini) -> Result<bool> {
    let Some((line, kind)) = ini.values("inputtype").next() else { return Ok(false) };
    let name = match kind {
        "0" | "3" => return Ok(kind == "3"),
        "1" => "a confusion network",
        "2" => "a word lattice",
        "4" => "a tabbed sentence",
        "5" => "a forest",
        _ => "no input that Moses knows",
    };
    Err(ini.error(
        line,
        format!("`inputtype` {kind} is {name}"),
        "lexfill reads plain text, which is inputtype 0 or 3",
    ))
}
