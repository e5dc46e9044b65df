"""docs/api.md and docs/commands.md list the public surface, and all of it."""

import dataclasses
import inspect
import re
import tomllib

import pytest
import spacy
import typer

import spacy_oonp
from spacy_oonp.cli import app
from spacy_oonp.ontology.elements import Action
from tests.corpora import ROOT

PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
ENTRY_POINTS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["entry-points"]


def rows(heading, page=PAGE):
    """The cells of each table row under a heading."""
    section = re.search(rf"^#+ {heading}\n(.*?)(?=^##|\Z)", page, re.M | re.S)[1]
    return [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| ")]


def names(cell):
    return re.findall(r"`([\w.-]+)[^`]*`", cell)


def listed(heading):
    return {name for row in rows(heading) for name in names(row[0])}


def test_names():
    assert listed("Names") == set(spacy_oonp.__all__)
    assert all(getattr(spacy_oonp, name).__name__ == name for name in spacy_oonp.__all__)


def test_arguments():
    for name, arguments in (call for row in rows("Names") for call in re.findall(r"`(\w+)\(([^.`]*)\)`", row[0])):
        assert re.findall(r"\w+", arguments) == list(inspect.signature(getattr(spacy_oonp, name)).parameters)


def test_the_ontology_and_its_elements():
    assert listed("Ontology") == {name for name in vars(spacy_oonp.Ontology) if name[0] != "_"}
    attributes = {row[0]: names(row[1].split(";")[0]) for row in rows("Ontology")}
    for element in (spacy_oonp.Object, spacy_oonp.Link, spacy_oonp.Period, Action):
        public = [field.name for field in dataclasses.fields(element) if field.name[0] != "_"]
        assert attributes[element.__name__] == public


@pytest.mark.parametrize("factory", ENTRY_POINTS["spacy_factories"])
def test_settings(factory):
    assert listed(factory) == set(spacy.blank("xx").get_factory_meta(factory).default_config)


def test_registered_functions():
    registered = {(name, group.split("_")[1]) for group, entries in ENTRY_POINTS.items() for name in entries}
    documented = {(name, row[1]) for row in rows("Registered functions") for name in names(row[0])}
    assert documented == {(name, registry) for name, registry in registered if registry not in ("cli", "factories")}


def test_commands():
    flags = {
        name: {flag for option in command.params for flag in option.secondary_opts or option.opts if flag[:2] == "--"}
        for name, command in typer.main.get_command(app).commands.items()
    }
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    documented = {name: {flag for row in rows(name, page) for flag in names(row[0])} for name in flags}
    for options, commands, _ in rows("Options that several commands share", page):
        for name in names(commands):
            documented[name].update(names(options))
    assert documented == flags
