#!/usr/bin/env python3
"""Check YAML or JSON documents against a schema of schemas/.

    validate.py NAME FILE...     for schemas/NAME.schema.json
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
    """With the schemas that it refers to in place of the references to their files."""
    text = (SCHEMAS / f"{name}.schema.json").read_text()
    schema = json.loads(text.replace('"outcome.schema.json"', '"#/definitions/outcome"').replace(
        '"common.schema.json#', '"#'))
    if name == "test":
        outcome = schema_named("outcome")
        schema["definitions"] = {"outcome": outcome, **outcome["definitions"]}
    elif "common.schema.json" in text:
        schema["definitions"] = schema_named("common")["definitions"]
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
