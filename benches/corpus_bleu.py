"""Time a package's first call of corpus_bleu. peers.py runs this.

Usage: corpus_bleu.py PACKAGE TRANSLATION REFERENCE
It prints the CPU seconds, the wall seconds and the score.
"""

import sys
import time
from importlib import import_module
from pathlib import Path

package = import_module(sys.argv[1])
translations, references = (
    Path(path).read_text(encoding="utf-8").splitlines() for path in sys.argv[2:]
)
cpu, wall = time.process_time(), time.perf_counter()
bleu = package.corpus_bleu(translations, [references], force=True)
print(time.process_time() - cpu, time.perf_counter() - wall, f"{bleu.score:.6f}")
