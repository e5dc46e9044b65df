"""The examples in the docs run, and print what the pages say."""

import re

import pytest
import spacy

from tests.corpora import ROOT
from tests.examples import run_command, run_examples, set_up_clone

ON_SPARK = ROOT / "docs" / "scale.md"  # its example runs with the tests of Spark
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if page != ON_SPARK]


@pytest.fixture(scope="module")
def english_model(trained_path, tmp_path_factory):
    """The examples put its components into English pipelines."""
    nlp, trained = spacy.blank("en"), spacy.load(trained_path)
    for name in trained.pipe_names:
        nlp.add_pipe(name, source=trained)
    nlp.to_disk(path := tmp_path_factory.mktemp("english"))
    return path


def run_if_on_the_corpus(command):
    if re.match(r"\w+ (assets/|loans\b)", command):
        run_command(command)


@pytest.mark.filterwarnings("ignore:.*is untrained")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, english_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    set_up_clone(english_model)
    run_examples(page, run_if_on_the_corpus)


@pytest.mark.parametrize("page", [*PAGES, ON_SPARK, ROOT / "assets" / "README.md"], ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    for path, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], anchor
