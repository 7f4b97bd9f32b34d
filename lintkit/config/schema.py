"""Prints the JSON Schema of lintkit.toml, which lintkit.schema.json must hold."""

import json

import msgspec

from lintkit.config.settings import Config


def schema() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(Config), indent=2, default=msgspec.to_builtins)


if __name__ == "__main__":
    print(schema())
