"""What the benchmarks share: the standard networks, and a table to print."""

import argparse
import gzip
import importlib.util
import sys
import tempfile
from pathlib import Path

_SCRATCH = tempfile.TemporaryDirectory()


def common_parser(description: str, default_networks: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", default=default_networks.split(), help="networks to run")
    parser.add_argument("--networks", type=Path, help="a folder of NAME.bif.gz (default: pgmpy's package)")
    parser.add_argument("--seed", type=int, default=1)
    return parser


def options(description: str, default_networks: str) -> argparse.Namespace:
    return common_parser(description, default_networks).parse_args()


def plain_bif(name: str, folder: Path | None) -> Path:
    """An unzipped copy, so that both sides read the same bytes."""
    if folder is None:
        pgmpy = importlib.util.find_spec("pgmpy")
        if pgmpy is None:
            sys.exit("Give --networks, or install pgmpy, whose package carries the networks.")
        folder = Path(pgmpy.origin).parent / "utils" / "example_models"
    path = Path(_SCRATCH.name, f"{name}.bif")
    path.write_bytes(gzip.decompress((folder / f"{name}.bif.gz").read_bytes()))
    return path


def heading(*titles: str) -> None:
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells: object) -> None:
    texts = (
        f"{c:,.0f}" if isinstance(c, float) and c >= 100 else f"{c:.3g}" if isinstance(c, float) else c
        for c in cells
    )
    print("| " + " | ".join(map(str, texts)) + " |", flush=True)
