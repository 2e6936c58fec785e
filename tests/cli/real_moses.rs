//! Checks with Moses itself, from the folder `MOSES`, which has `bin/` and `scripts/`.

use crate::harness::*;

fn with_moses(sandbox: Option<Sandbox>) -> Option<Sandbox> {
    let sandbox = sandbox?;
    sandbox.link("moses", path_from("MOSES")?);
    Some(sandbox)
}

#[test]
fn moses_and_the_embedded_decoder_agree_on_an_augmented_system() {
    let Some(sandbox) = with_moses(Some(Sandbox::with_model())) else { return };
    for form in ["merged", "second-table"] {
        sandbox.ok(&format!(
            "augment --model model --ini demo/moses.ini --input demo/test.de --form {form} -o {form}"
        ));
        for flags in ["", "-t -mark-unknown -dl 2", "-drop-unknown", "-show-weights"] {
            let decode = |decoder: &str| {
                sandbox
                    .shell(
                        &format!(
                            "cd demo && {decoder} -f {} {flags} < test.de",
                            sandbox.path(form).join("moses.ini").display()
                        ),
                        0,
                    )
                    .out
            };
            assert_eq!(
                decode(sandbox.path("moses/bin/moses").to_str().unwrap()),
                decode("lexfill decode"),
                "{form} {flags}"
            );
        }
    }
}

#[test]
fn mert_tunes_through_the_plugin_and_the_tuned_ini_runs() {
    let Some(sandbox) = with_moses(Some(Sandbox::with_model())) else { return };
    sandbox.write(
        "start.ini",
        sandbox.read("demo/moses.ini").replace("path=", &format!("path={}/", sandbox.path("demo").display())),
    );
    let settings = "export LEXFILL_MOSES=$PWD/moses/bin/moses LEXFILL_MODEL=$PWD/model";
    let mert = "moses/scripts/training/mert-moses.pl $PWD/demo/test.de $PWD/demo/test.en $(command -v lexfill-moses) $PWD/start.ini";
    sandbox.shell(&format!("{settings}; {mert} --mertdir $PWD/moses/bin --rootdir $PWD/moses/scripts --maximum-iterations 2 --nbest 20"), 0);
    assert_has(&sandbox.read("mert-work/run2.out"), "potatoes");
    assert_has(
        &sandbox.shell(&format!("{settings}; lexfill-moses -f mert-work/moses.ini < demo/test.de"), 0).out,
        "potatoes",
    );
    assert_has(&sandbox.shell("moses/bin/moses -f mert-work/moses.ini < demo/test.de", 0).out, "Kartoffeln");
}
