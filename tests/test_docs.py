"""The manual says what the product does."""

import json
import re
import tomllib
from pathlib import Path

import jsonschema
import pytest

from lintkit.cli.main import COMMANDS
from lintkit.config.load import parse
from lintkit.config.schema import schema

pytestmark = pytest.mark.quick

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CONFIGS = {
    f"{page.name}-{number}": block
    for page in PAGES
    for number, block in enumerate(re.findall(r"(?s)```toml\n(.*?)```", page.read_text()), 1)
} | {path.name: path.read_text() for path in ROOT.glob("docs/examples/*.toml")}
SCHEMA = json.loads((ROOT / "lintkit.schema.json").read_text())


@pytest.mark.parametrize("name", sorted(CONFIGS))
def test_every_config_example_loads_and_meets_the_schema(name):
    assert parse(CONFIGS[name].encode(), "lintkit.toml") is not None
    jsonschema.validate(tomllib.loads(CONFIGS[name]), SCHEMA)


def test_the_schema_is_that_of_the_settings_and_rejects_an_unknown_key():
    def null_last(table):  # its place differs between versions of msgspec
        table.get("anyOf", []).sort(key=lambda choice: choice == {"type": "null"})
        return table

    assert json.loads(schema(), object_hook=null_last) == SCHEMA
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"tools": {"yapf": {"verison": "1"}}}, SCHEMA)


def test_every_config_key_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    keys = {key for table in SCHEMA["$defs"].values() for key in table["properties"]}
    assert [key for key in keys if not re.search(rf"[`\[.\n]{key}\b", manual)] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(repo, command):
    manual = "".join(page.read_text() for page in PAGES)
    options = set(re.findall(r"--[a-z-]+", repo.lintkit(command, "--help").out)) - {"--help"}
    assert f"lintkit {command}" in manual
    assert [option for option in options if option not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
