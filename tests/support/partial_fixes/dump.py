"""A formatter of JSON and YAML, in place. Usage: dump.py sorted|unsorted FILE..."""

import json
import sys
from pathlib import Path

import yaml

sort_keys = sys.argv[1] == "sorted"
for path in map(Path, sys.argv[2:]):
    if path.suffix == ".json":
        text = json.dumps(json.loads(path.read_bytes()), indent=4, sort_keys=sort_keys) + "\n"
    else:
        data = yaml.load(path.read_bytes(), yaml.CSafeLoader)
        text = yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=sort_keys)
    path.write_bytes(text.encode())
