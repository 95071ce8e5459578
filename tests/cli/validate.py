#!/usr/bin/env python3
"""Check YAML or JSON documents against a schema of schemas/.

    validate.py outcome|test|timeline FILE...
"""
from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

import jsonschema
import yaml

SCHEMAS = Path(__file__).resolve().parents[2] / "schemas"


def schema_named(name: str) -> Any:
    """With the Outcome's schema in place of a reference to its file."""
    text = (SCHEMAS / f"{name}.schema.json").read_text()
    schema = json.loads(text.replace('"outcome.schema.json"', '"#/definitions/outcome"'))
    if name == "test":
        outcome = schema_named("outcome")
        schema["definitions"] = {"outcome": outcome, **outcome["definitions"]}
    jsonschema.Draft7Validator.check_schema(schema)
    return schema


def main() -> int:
    validator = jsonschema.Draft7Validator(schema_named(sys.argv[1]))
    documents = [document for file in sys.argv[2:] for document in yaml.safe_load_all(Path(file).read_text())]
    valid = sum(validator.is_valid(document) for document in documents)
    print(f"{valid} of {len(documents)} valid")
    return 0 if valid == len(documents) else 1


if __name__ == "__main__":
    sys.exit(main())
