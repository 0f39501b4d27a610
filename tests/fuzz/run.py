"""Fuzz one parser, guided by coverage. It needs ``pip install atheris``.

python -m tests.fuzz.run entrants FOLDER -max_total_time=60
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["klondike_engine", "klondike_client"]):
    from tests.fuzz.targets import SEEDS

if __name__ == "__main__":
    targets = {target.__name__: target for target in SEEDS}
    if len(sys.argv) < 3 or sys.argv[1] not in targets:
        sys.exit(f"{__doc__}\nThe parsers are {', '.join(targets)}.")
    target, corpus = targets[sys.argv[1]], Path(sys.argv[2])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [f"-artifact_prefix={corpus}/", "-timeout=10", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[2:]], target)
    atheris.Fuzz()
