"""The peers that are library calls. peers.py runs this in its scratch folder."""

from __future__ import annotations

import resource
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def read_vectors(path: str) -> tuple[list[str], NDArray[np.float32]]:
    """Read a word2vec binary file that `lexfill export` wrote."""
    data = Path(path).read_bytes()
    start = data.index(b"\n") + 1
    rows, dimension = map(int, data[:start].split())
    words, vectors = [], np.empty((rows, dimension), np.float32)
    for row in range(rows):
        space = data.index(b" ", start)
        words.append(data[start:space].decode())
        vectors[row] = np.frombuffer(data, np.float32, dimension, space + 1)
        start = space + 2 + 4 * dimension
    return words, vectors


def search() -> None:
    """Print the search's cost, loading aside, and its agreement with lexfill's."""
    sources, queries = read_vectors("exported/source.bin")
    targets, candidates = read_vectors("exported/target.bin")
    cpu, wall = time.process_time(), time.perf_counter()
    best = [
        np.argpartition(batch @ candidates.T, -10)[:, -10:].copy()
        for batch in np.split(queries[:10_000], 40)
    ]
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    expected = {
        (source, targets[row])
        for source, rows in zip(sources, np.concatenate(best))
        for row in rows
    }
    lines = Path("found").read_text(encoding="utf-8").split("\n")
    same = len(expected & {tuple(line.split("\t")[:2]) for line in lines})
    mebibytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(cpu, wall, mebibytes, same / len(expected))


def bpr() -> None:
    """Print implicit's updates a second on the matrix of benches/kernels.rs."""
    from implicit.cpu.bpr import BayesianPersonalizedRanking
    from scipy.sparse import csr_matrix

    links, epochs = np.arange(50_000), 60
    rows = np.concatenate([links, links, links + len(links)])
    columns = np.concatenate([links, links + len(links), links + len(links)])
    matrix = csr_matrix((np.ones(len(rows), np.float32), (rows, columns)))
    model = BayesianPersonalizedRanking(64, iterations=epochs, num_threads=1)
    start = time.perf_counter()
    model.fit(matrix, show_progress=False)
    print(epochs * len(rows) / (time.perf_counter() - start))


if __name__ == "__main__":
    {"search": search, "bpr": bpr}[sys.argv[1]]()
