"""Markers, and small trained pipelines that all tests share. A test that changes one works on a copy."""

import gc
import importlib.util
import os
from functools import cache

import catalogue
import pytest

MARKER_OF_FIXTURE = {
    "browser": "browser",
    "jupyter": "server",
    "postgres": "server",
    "server": "server",
    "spark": "server",
}


def pytest_configure():
    os.environ.setdefault("HF_HUB_OFFLINE", "1")  # a model is in the cache, or its test skips
    gc.set_threshold(100_000)  # as `oonp train` does: torch and spaCy hold many objects, so each collection is slow
    # spaCy's registries search all installed entry points for every name, a hundred times for each pipeline that loads.
    catalogue.Registry._get_entry_points = cache(catalogue.Registry._get_entry_points)


@pytest.hookimpl(tryfirst=True)  # before -m selects by marker
def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = set(item.fixturenames)
        if "db" in fixtures:  # its parameter names the fixture that it uses
            fixtures.add(item.callspec.params["db"])
        for name in fixtures & MARKER_OF_FIXTURE.keys():
            item.add_marker(MARKER_OF_FIXTURE[name])
        if "a_real_server" in item.name:
            item.add_marker("server")
    gc.freeze()  # what has been imported stays, so collections can pass over it


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """An entity ruler, events by pattern, and a reader that knows the toy thefts. Its schema file is gone."""
    from tests.components.samples import fit, toy_pipeline, write_schema
    from tests.reading.samples import thefts

    schema = write_schema(tmp_path_factory.mktemp("schema"))
    nlp = toy_pipeline(schema=str(schema))
    fit(nlp, thefts(64), steps=300)
    schema.unlink()
    return nlp


@pytest.fixture(scope="session")
def trained_path(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("trained")
    trained.to_disk(path)
    return path


@pytest.fixture(scope="session")
def stock_name():
    if importlib.util.find_spec("en_core_web_sm") is None:
        pytest.skip("en_core_web_sm is not installed")
    return "en_core_web_sm"


@pytest.fixture(scope="session")
def from_raw_text(tmp_path_factory):
    """What `oonp train` makes of the toy thefts with its defaults: a span finder, an event tagger and a reader."""
    from tests.cli.training import train

    return train(tmp_path_factory.mktemp("raw"), steps=100, tiny=False)
