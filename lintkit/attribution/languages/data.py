"""Describes data formats. The guard loads these, so cutting need only know how they nest."""

from lintkit.attribution.languages.language import Language


class Json(Language):
    name = "JSON"
    indentation_matters = False


class Toml(Language):
    name = "TOML"
    indentation_matters = False


class Yaml(Language):
    name = "YAML"
    margin_ends_blocks = True
