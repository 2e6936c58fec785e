use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use assert_cmd::Command;
use tempfile::TempDir;

pub const LEXFILL: &str = env!("CARGO_BIN_EXE_lexfill");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const VECTORS: &str = "--source-vectors demo/de.vec.gz --target-vectors demo/en.vec.gz";
/// The files of [`Sandbox::with_short_vectors`].
pub const SHORT_VECTORS: &str = "--source-vectors short.de.vec --target-vectors short.en.vec";

pub const TABLE: &str = "\
Haus ||| house ||| 0.5 0.4 0.8 0.7 ||| 0-0 ||| 9 9 8 ||| |||
Hund ||| dog ||| 0.5 0.4 0.8 0.7 ||| 0-0 ||| 9 9 8 ||| |||
Katze ||| cat ||| 0.5 0.4 0.8 0.7 ||| 0-0 ||| 9 9 8 ||| |||
Zebra läuft ||| zebra runs ||| 0.5 0.4 0.8 0.7 ||| 0-0 1-1 ||| 1 1 1 ||| |||
das ||| the ||| 0.5 0.4 0.8 0.7 ||| 0-0 ||| 9 9 8 ||| |||
";

/// A scratch folder in which `demo` is the demo's data.
pub struct Sandbox(TempDir);

pub struct Ran {
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.link("demo", Path::new(ROOT).join("testdata/demo"));
        sandbox
    }

    /// With the demo's model as `model`.
    pub fn with_model() -> Self {
        static MODEL: OnceLock<Vec<u8>> = OnceLock::new();
        let bytes = MODEL.get_or_init(|| {
            let sandbox = Self::new();
            sandbox.ok(&format!(
                "train {VECTORS} --dictionary demo/dictionary.tsv --ini demo/moses.ini -o model"
            ));
            sandbox.bytes("model")
        });
        let sandbox = Self::new();
        sandbox.write("model", bytes);
        sandbox
    }

    /// With the first 64 dimensions of the demo's vectors. They train several times as fast, for tests
    /// that need a model but not its accuracy.
    pub fn with_short_vectors() -> Self {
        let sandbox = Self::new();
        for language in ["de", "en"] {
            let cut = format!("gzip -dc demo/{language}.vec.gz | tail -n +2 | cut -d ' ' -f 1-65");
            sandbox.shell(&format!("{cut} > short.{language}.vec"), 0);
        }
        sandbox
    }

    /// With the large data as `data`.
    pub fn with_data() -> Self {
        let sandbox = Self::new();
        sandbox.link("data", path_from("LEXFILL_DATA"));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn link(&self, name: &str, original: impl AsRef<Path>) {
        std::os::unix::fs::symlink(original, self.path(name)).unwrap();
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        assert!(!name.starts_with("demo/"), "that folder is a link to the project's own");
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Unpacked, if the name ends in `.gz`.
    pub fn read(&self, name: &str) -> String {
        let mut text = String::new();
        let bytes = self.bytes(name);
        let mut reader: Box<dyn Read> = if name.ends_with(".gz") {
            Box::new(flate2::read::MultiGzDecoder::new(&bytes[..]))
        } else {
            Box::new(&bytes[..])
        };
        reader.read_to_string(&mut text).unwrap();
        text
    }

    /// Every file of a folder, with its bytes.
    pub fn snapshot(&self, folder: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let paths = fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> =
            paths.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect();
        files.sort();
        files
    }

    /// Runs a shell line in which `lexfill` is the program under test.
    #[track_caller]
    pub fn shell(&self, line: &str, status: i32) -> Ran {
        let path =
            format!("{}:{}", Path::new(LEXFILL).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-c", line]).env("PATH", path).current_dir(self.path(""));
        let output = command.write_stdin("").output().unwrap();
        let ran = Ran {
            out: String::from_utf8_lossy(&output.stdout).into(),
            err: String::from_utf8_lossy(&output.stderr).into(),
        };
        assert_eq!(output.status.code(), Some(status), "{line}\n{}", ran.err);
        ran
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Ran {
        self.shell(&format!("lexfill {arguments}"), 0)
    }

    /// Expects this exit status, and a message with `cause` in it.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, cause: &str) {
        assert_has(&self.shell(&format!("lexfill {arguments}"), status).err, cause);
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json")).out).unwrap()
    }
}

/// The path that a variable names. A test that asks for one is ignored by default.
pub fn path_from(variable: &str) -> PathBuf {
    std::path::absolute(std::env::var_os(variable).unwrap_or_else(|| panic!("this test needs {variable}")))
        .unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{}", text.chars().take(3000).collect::<String>());
}

pub fn columns(text: &str) -> Vec<Vec<&str>> {
    text.lines().map(|line| line.split('\t').collect()).collect()
}

/// The lines of a table that have this source.
pub fn entries<'a>(table: &'a str, source: &str) -> Vec<&'a str> {
    table.lines().filter(|line| line.starts_with(&format!("{source} |||"))).collect()
}
