#!/usr/bin/env python3
"""Time each of lexfill's jobs beside its peer, and print a Markdown table.

Usage: benches/peers.py [JOB...]

LEXFILL_DATA and LEXFILL_VECTORS name the data. VECMAP and MOSES name those peers'
folders; numpy, implicit, sacrebleu and the package lexfill come from this Python.
A job whose peer is missing is reported as skipped.

Both sides are held to AVX2. Each cost is the median of REPEATS runs, by default 5.
"""

from __future__ import annotations

import importlib.util
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE

ROOT = Path(__file__).resolve().parent.parent
SCRATCH = tempfile.TemporaryDirectory(prefix="lexfill-bench-")
ES_EN = (
    "--source-vectors $LEXFILL_VECTORS/es.vec --target-vectors $LEXFILL_VECTORS/en.vec"
    " --dictionary $MUSE/es-en.train.tsv"
)
DE_EN = (
    "--source-vectors $LEXFILL_VECTORS/de.vec --target-vectors $LEXFILL_VECTORS/en.vec"
    " --dictionary $MUSE/de-en.train.tsv --ini $INI"
    " --dev-source $DE/dev.de --dev-reference $DE/dev.en"
)
CUBE = "-search-algorithm 1 -cube-pruning-pop-limit 100 -s 100"
REPEATS = int(os.getenv("REPEATS", "5"))
AVX2_ONLY = {
    "CARGO_TARGET_DIR": os.getenv("CARGO_TARGET_DIR", f"{ROOT}/target/avx2"),
    # Read by the crate matrixmultiply as it is built.
    "MMTEST_FEATURE": "avx,avx2,fma",
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}


@dataclass
class Cost:
    cpu: float
    wall: float
    mebibytes: float
    printed: str

    def __str__(self) -> str:
        digits = 2 if self.cpu > 0.02 else 4
        seconds = f"{self.cpu:.{digits}f} / {self.wall:.{digits}f}"
        return f"{seconds} / {self.mebibytes:.0f}"


Row = tuple[str, object, object, str]


class MissingPeer(Exception):
    pass


def need(*peers: str) -> None:
    """Each peer is a variable's name, or a module's."""
    for peer in peers:
        if not (os.getenv(peer) if peer.isupper() else importlib.util.find_spec(peer)):
            raise MissingPeer(peer)


@cache
def run(command: str, repeats: int = REPEATS) -> Cost:
    """The median cost of a shell line in the scratch folder, children included."""
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log:
            # Writing out the last job's files would take a core from this one.
            os.sync()
            start = time.perf_counter()
            shell = ["bash", "-o", "pipefail", "-c", command]
            child = subprocess.Popen(shell, cwd=SCRATCH.name, stdout=out, stderr=log)
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.perf_counter() - start
            out.seek(0)
            log.seek(0)
            if status != 0:
                sys.exit(f"failed: {command}\n{log.read()[-2000:]}")
            cpu = usage.ru_utime + usage.ru_stime
            costs.append(Cost(cpu, wall, usage.ru_maxrss / 1024, out.read()))
    return Cost(
        median(cost.cpu for cost in costs),
        median(cost.wall for cost in costs),
        median(cost.mebibytes for cost in costs),
        costs[0].printed,
    )


def prepare(command: str) -> str:
    return run(command, 1).printed


def by_cpu(job: str, own: Cost, peer: Cost, more: str = "") -> Row:
    share = own.cpu / peer.cpu
    return job, own, peer, f"{share:.3f} of the CPU time ({1 / share:.1f} times){more}"


def by_wall(job: str, own: Cost, peer: Cost, more: str = "") -> Row:
    return job, own, peer, f"{peer.wall / own.wall:.1f} times as fast{more}"


def train_and_evaluate(method: str) -> Cost:
    return run(
        f"lexfill train {ES_EN} --method {method} -o {method}"
        f" && lexfill evaluate --model {method} $MUSE/es-en.test.tsv"
    )


def induction() -> Iterator[Row]:
    need("VECMAP", "numpy")
    vectors = "$LEXFILL_VECTORS/es.vec $LEXFILL_VECTORS/en.vec"
    peer = run(
        f"$PYTHON $VECMAP/map_embeddings.py --supervised $MUSE/es-en.train.tsv"
        f" {vectors} s t && $PYTHON $VECMAP/eval_translation.py s t"
        " -d $MUSE/es-en.test.tsv --retrieval csls && rm s t"
    )
    for method in ["bilinear", "ensemble"]:
        own = train_and_evaluate(method)
        memory = f", {own.mebibytes / peer.mebibytes:.2f} of the memory"
        yield by_cpu(f"train and evaluate, {method}; VecMap", own, peer, memory)


def search() -> Iterator[Row]:
    need("numpy")
    prepare(
        f"lexfill train {ES_EN} --method linear --retrieval softmax -o plain"
        " && lexfill export --model plain --format binary -o exported"
        " && sed -n '2,10001s/ .*//p' $LEXFILL_VECTORS/es.vec > words"
    )
    own = run("lexfill translate --model plain words > found")
    printed = prepare(f"$PYTHON {ROOT}/benches/peer_kernels.py search")
    cpu, wall, mebibytes, same = map(float, printed.split())
    peer = Cost(cpu, wall, mebibytes, "")
    yield by_cpu("top 10 for 10,000 words; numpy", own, peer, f", {same:.2%} the same")


def kernels() -> Iterator[Row]:
    flags = "--no-default-features --features kernels --bench kernels"
    printed = prepare(f"cd {ROOT} && cargo bench --quiet {flags}")
    rate = {name: float(value) for name, value in map(str.split, printed.splitlines())}
    # An 8-bit multiply-add takes four times the values of a 32-bit one.
    for name, width in [("product_flops", 1), ("search_ops", 4)]:
        own, peak = rate[name] / 1e9, width * rate["peak_flops"] / 1e9
        yield f"{name}; peak", f"{own:.0f} G", f"{peak:.0f} G", f"{own / peak:.0%}"
    need("implicit")
    own = rate["bpr_updates"] / 1e6
    peer = float(prepare(f"$PYTHON {ROOT}/benches/peer_kernels.py bpr")) / 1e6
    ratio = f"{own / peer:.1f} times as many"
    yield "BPR updates a second; implicit", f"{own:.1f} M", f"{peer:.1f} M", ratio


def train_system() -> Cost:
    return run(f"lexfill train {DE_EN} -o de-en")


def train() -> Iterator[Row]:
    own = train_system()
    megabytes = Path(SCRATCH.name, "de-en").stat().st_size / 1e6
    yield "train for a system", own, "", f"the model has {megabytes:.0f} MB"


def one_word() -> Iterator[Row]:
    train_system()
    own = run("lexfill translate --model de-en <<< Apfelbaum")
    yield "translate one word", own, "", ""


def augment(fill: str) -> Cost:
    train_system()
    job = "lexfill augment --model de-en --ini $INI --input $DE/news.de"
    return run(f"{job} --form second-table --fill {fill} -o {fill}")


def tables() -> Iterator[Row]:
    table = "$DE/phrase-table.gz"
    own = run(f"lexfill oov --table {table} $DE/wiki.de")
    yield by_wall("oov; zcat", own, run(f"zcat {table} > /dev/null"))
    augment("unknown")
    files = f"--lexicon unknown/lexicon.tsv --table {table} --input $DE/news.de"
    job = f"lexfill augment {files}"
    prepare(f"{job} --form second-table -o second && zcat second/oov-table.gz > new")
    own = run(f"{job} -o merged")
    peer = run(f"zcat {table} | LC_ALL=C sort -m - new | gzip > piped.gz")
    ours, theirs = (
        Path(SCRATCH.name, name).stat().st_size
        for name in ["merged/phrase-table.gz", "piped.gz"]
    )
    yield by_wall("merge; sort and gzip", own, peer, f", {ours / theirs - 1:+.0%} size")


def score() -> Iterator[Row]:
    need("sacrebleu")
    # Each copy gets a word of its own, or sacreBLEU would find its tokens in a cache.
    copies = 'for n in $(seq 100); do sed "s/^/n$n /" {}; done > {}'
    prepare(copies.format("$DE/news.en", "many.ref"))
    prepare(copies.format("$DE/moses-output/news.moses-biglm.en", "many.out"))
    flags = "many.ref -i many.out -b --force"
    own, peer = run(f"lexfill score {flags}"), run(f"$PYTHON -m sacrebleu {flags}")
    if own.printed != peer.printed:
        sys.exit(f"the scores differ: {own.printed} {peer.printed}")
    yield by_cpu("score of 100,000 sentences; sacreBLEU", own, peer)


def python() -> Iterator[Row]:
    need("sacrebleu", "lexfill")
    files = "$DE/moses-output/news.moses-biglm.en $DE/news.en"
    script = f"$PYTHON {ROOT}/benches/corpus_bleu.py"
    costs = []
    for package in ["lexfill", "sacrebleu"]:
        # Each run is a process of its own, since sacreBLEU caches its tokens.
        runs = [
            run.__wrapped__(f"{script} {package} {files}", 1) for _ in range(REPEATS)
        ]
        cpu, wall, scores = zip(*(cost.printed.split() for cost in runs))
        costs.append(
            Cost(
                median(map(float, cpu)),
                median(map(float, wall)),
                runs[0].mebibytes,
                scores[0],
            )
        )
    own, peer = costs
    if own.printed != peer.printed:
        sys.exit(f"the scores differ: {own.printed} {peer.printed}")
    yield by_cpu("corpus_bleu of 1,000 sentences; sacreBLEU", own, peer)


def compare() -> Iterator[Row]:
    need("sacrebleu")
    prepare("lexfill decode -f $INI -s 3 < $DE/news.de > other")
    files = "$DE/moses-output/news.moses-biglm.en other"
    own = run(f"lexfill compare --reference $DE/news.en {files}")
    flags = "-m bleu chrf ter --paired-bs --force"
    peer = run(f"$PYTHON -m sacrebleu $DE/news.en -i {files} {flags} -f text")
    yield by_cpu("compare; sacreBLEU", own, peer)


def moses() -> Iterator[Row]:
    need("MOSES")
    peer = run(f"cd $DE && $MOSES/bin/moses -f $INI -v 0 {CUBE} < news.de")
    for fill in ["unknown", "unknown,rare,phrases"]:
        yield by_cpu(f"augment --fill {fill}; Moses", augment(fill), peer)
    own = run(f"lexfill decode -f $INI {CUBE} < $DE/news.de")
    same = sum(
        ours.split() == theirs.split()
        for ours, theirs in zip(own.printed.splitlines(), peer.printed.splitlines())
    )
    yield by_cpu("decode; Moses", own, peer, f", {same} sentences the same")


def plugin() -> Iterator[Row]:
    need("MOSES")
    prepare(
        "export LC_ALL=C && zcat $DE/phrase-table.gz | sort > table"
        " && zcat $DE/reordering-table.gz | sort > reordering"
        " && $MOSES/bin/processPhraseTableMin -in table -out table -nscores 4"
        " && $MOSES/bin/processLexicalTableMin -in reordering -out reordering"
        " && $MOSES/bin/build_binary $DE/lm-big.arpa.gz lm.bin"
        " && sed 's/DictionaryMemory/DictionaryCompact/; s/=lm-big.arpa.gz/=lm.bin/;"
        " s/=phrase-table.gz/=table.minphr/; s/=reordering-table.gz/=reordering/'"
        " $INI > binarised.ini && head -n 1 $DE/wiki.de > sentence"
    )
    system = "--ini binarised.ini --table table"
    prepare(f"lexfill train {DE_EN.replace('--ini $INI', system)} -o binarised")
    flags = f"-f binarised.ini -v 0 {CUBE} < sentence"
    settings = "LEXFILL_MOSES=$MOSES/bin/moses LEXFILL_MODEL=binarised"
    own, peer = (
        run(f"{settings} lexfill-moses {flags}"),
        run(f"$MOSES/bin/moses {flags}"),
    )
    yield (
        "plug-in, one sentence; Moses",
        own,
        peer,
        f"{own.wall - peer.wall:.2f} s more",
    )


def stream() -> Iterator[Row]:
    train_system()
    command = "lexfill augment --stream --model de-en --ini $INI"
    waits = []
    with subprocess.Popen(
        command, shell=True, cwd=SCRATCH.name, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
    ) as child:
        assert child.stdin and child.stdout
        for line in Path(os.environ["DE"], "wiki.de").read_bytes().splitlines(True):
            start = time.perf_counter()
            child.stdin.write(line)
            child.stdin.flush()
            child.stdout.readline()
            waits.append(time.perf_counter() - start)
    first, typical = waits[0], 1000 * median(waits)
    yield (
        "stream",
        "",
        "",
        f"{first:.2f} s to the first answer, then {typical:.1f} ms a line",
    )


JOBS: dict[str, Callable[[], Iterator[Row]]] = {
    job.__name__: job
    for job in [
        induction,
        search,
        kernels,
        train,
        one_word,
        moses,
        plugin,
        stream,
        tables,
        score,
        python,
        compare,
    ]
}


def main() -> None:
    names = sys.argv[1:] or list(JOBS)
    data = os.getenv("LEXFILL_DATA")
    if not data or not os.getenv("LEXFILL_VECTORS") or set(names) - set(JOBS):
        sys.exit(f"{__doc__}\nJobs: {' '.join(JOBS)}")
    os.environ.update(AVX2_ONLY)
    build = ["cargo", "build", "--release", "--quiet", "--no-default-features"]
    subprocess.run(build, cwd=ROOT, check=True)
    os.environ.update(
        PATH=f"{AVX2_ONLY['CARGO_TARGET_DIR']}/release:{os.environ['PATH']}",
        PYTHON=sys.executable,
        MUSE=f"{data}/bli/muse",
        DE=f"{data}/de-en",
        INI=f"{data}/de-en/moses-biglm.ini",
        # Idle BLAS threads spin, which would count against the peers.
        OPENBLAS_NUM_THREADS="1",
    )
    print("| Job; peer | lexfill | Peer | Result |\n|---|---|---|---|")
    for name in names:
        try:
            for row in JOBS[name]():
                print("|", " | ".join(map(str, row)), "|", flush=True)
        except MissingPeer as peer:
            print(f"| {name} | | | skipped: no {peer} |", flush=True)


if __name__ == "__main__":
    main()
