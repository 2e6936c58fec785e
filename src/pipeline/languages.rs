//! The two languages of a job.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Languages {
    /// The source language's ISO 639-1 code, which chooses stop words
    #[arg(long, value_name = "CODE")]
    pub source_lang: Option<Language>,
    /// The target language's ISO 639-1 code, which chooses stop words and a stemmer
    #[arg(long, value_name = "CODE")]
    pub target_lang: Option<Language>,
}

impl Languages {
    /// Fills the gaps from `fallback`.
    pub fn or(&self, fallback: &Self) -> Self {
        Self {
            source_lang: self.source_lang.clone().or_else(|| fallback.source_lang.clone()),
            target_lang: self.target_lang.clone().or_else(|| fallback.target_lang.clone()),
        }
    }
}

/// "pt-BR" and "PT" are both "pt".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Language(String);

impl Language {
    pub fn code(&self) -> &str {
        &self.0
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(given: &str) -> Result<Self, String> {
        let code = given.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
        let is_code = (2..=3).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_lowercase());
        if is_code {
            Ok(Self(code))
        } else {
            Err(format!("{given:?} is not a language code such as de or en"))
        }
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(given: String) -> Result<Self, String> {
        given.parse()
    }
}
