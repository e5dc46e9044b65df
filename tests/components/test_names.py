"""The untrained reader joins names, their short forms and defined terms, and leaves apart whatever is in doubt."""

import re

import pytest
import spacy

from spacy_oonp import parse_records
from spacy_oonp.reading import short_names
from tests.components.samples import write_schema

pytestmark = pytest.mark.filterwarnings("ignore:.*is untrained")

JUDGMENT = (
    'The application was lodged by Ms Joanna Kowal ("the applicant") on 8 July 2008. Ms Kowal married Peter Kowal in '
    "1991. On 24 May 2006 the Elmford District Court ordered Peter Kowal to pay EUR 300 a month. Kowal appealed, and "
    "the District Court dismissed his appeal. She then wrote to the Ministry of Justice. Joanna Kowal's letter went "
    "unanswered."
)
# `[text]1` is a mention of object 1, with the label P. `{text}1` is one that the reader must add, and `<text>1` one
# with the label O.
_MARK = re.compile(r"([\[{<])(.+?)[\]}>](\d)", re.DOTALL)


def pipeline(lang):
    nlp = spacy.blank(lang)
    nlp.add_pipe("oonp")
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline("en")


def parse(markup):
    text, done, marks = "", 0, []
    for match in _MARK.finditer(markup):
        text += markup[done : match.start()]
        marks.append((len(text), len(text) + len(match[2]), match[1], match[3]))
        text, done = text + match[2], match.end()
    return text + markup[done:], marks


def read(nlp, markup):
    text, marks = parse(markup)
    doc = nlp.make_doc(text)
    doc.set_ents([doc.char_span(a, b, "O" if kind == "<" else "P") for a, b, kind, _ in marks if kind != "{"])
    return nlp(doc)._.ontology


def assert_reads_as_marked(nlp, markup):
    text, marks = parse(markup)
    numbers = dict.fromkeys(number for *_, number in marks)
    expected = [[(a, text[a:b]) for a, b, _, own in marks if own == number] for number in numbers]
    assert [[(span.start, span.text) for span in obj.mentions] for obj in read(nlp, markup).objects()] == expected


@pytest.mark.parametrize(
    "markup",
    [
        "[Ms Joanna Kowal]1 came. [Ms Kowal]1 left. [Joanna Kowal's]1 letter came. [KOWAL’S]1 did not.",
        "[Peter Kowal]1 came. [Mr. Kowal]1 left, and Mr [Kowal]1 came back.",
        "[Ms Joanna Kowal]1 met [Peter Kowal]2. [Ms Kowal]1 left. [Kowal]3 stayed.",
        "Ms [Joanna Kowal]1 met Mr [Peter Kowal]2. Mr [Kowal]2 left. Ms [Kowal]1 stayed.",
        "Judge [Anna Roth]1 heard [Bo Roth]2. [Judge Roth]1 rose.",
        "[Anna Roth]1 came. [Sgt. Roth]1 left.",
        "[Dr Anna Roth]1 came. [Ms Anna Roth]1 left.",
        "[John Henry Dale]1 came. [John Dale]1 sat. [J. H. Dale]1 left.",
        "[Annelies de Wit]1 came. Mrs [de Wit]1 left.",
        "[The Elmford District Court]1 sat. Then [the District Court]1 rose.",
        "[Elias Brock]1 came. [Brock]1 left. His brother [Jared Brock]2 stayed.",
    ],
)
def test_titles_surnames_and_possessives(nlp, markup):
    assert_reads_as_marked(nlp, markup)


@pytest.mark.parametrize(
    "markup",
    [
        "[Mr Kowal]1 came. [Mrs Kowal]2 left. [Kowal]3 stayed.",
        "Mr [Kowal]1 came. Mrs [Kowal]2 left.",
        "[Peter Kowal]1 came. [Mr Kowal]2 sat. [Mrs Kowal]3 left.",
        "[Mr Peter Kowal]1 came. [Mrs Kowal]2 left.",
        "[Peter Kowal]1 and [Mrs Kowal]2 came.",
        "[Dr Joanna Kowal]1 met [Peter Kowal]2. [Ms Kowal]3 left.",
        "[Ms Ann Kowal]1 met [Ms Eva Kowal]2. [Ms Kowal]3 left.",
        "[Peter Kowal]1 came. [Jan Kowal]2 sat. [Will Kowal]3 left.",
        "[John Dale]1 met [Jane Dale]2. [J. Dale]3 left.",
        "[John Dale Jr.]1 came. [John Dale]2 left.",
        "[John Henry Dale]1 came. [John Paul Dale]2 left.",
        "[Mary Ann Lee]1 met [Ann Lee]2.",
        "The [University of Elmford]1 opened. [Elmford]2 grew.",
        "[8 July 2008]1 passed. So did [2008]2, and [July 2008]3.",
        "It cost [$15]1 or [£15]2.",
        "He took [his Ford Focus]1. She took [her Ford Focus]2.",
        "[Ann Lee]1 came. <Lee>2 closed.",
    ],
)
def test_what_is_in_doubt_stays_apart(nlp, markup):
    assert_reads_as_marked(nlp, markup)


@pytest.mark.parametrize("mask", "某X×*＊○")
def test_masked_names_are_joined_only_if_they_are_equal(mask):
    markup = "[王_]1来了。[王__]2走了。[王_伟]3也来了。[王_]1笑了。[李_华]4来了。[李_]5走了。".replace("_", mask)
    assert_reads_as_marked(pipeline("zh"), markup)


@pytest.mark.parametrize(
    "markup",
    [
        "The [Ministry of Justice]1 wrote. The [MOJ]1 did, and the [M.J.]1 did.",
        "[Elmford Railway]1 ([ELRY]1) closed. [ELRY]1 had debts.",
        "[Elmford Railway]1 ({ELRY}1) closed. {ELRY}1 had debts.",
        "[Acme Bus Corp]1 met [Alpha Beta Club]2. [ABC]3 left.",
        "[Acme Bus Corp]1 met [Alpha Beta Club]2 ([ABC]2). [ABC]2 left.",
        "[Ann Lee]1 ([UN]2) spoke.",
    ],
)
def test_acronyms(nlp, markup):
    assert_reads_as_marked(nlp, markup)


@pytest.mark.parametrize(
    "markup",
    [
        '[Vera Lund]1 ("[the Tenant]1") and [Bo Ek]2 (“[the Landlord]2”) agree. [The Tenant]1 pays [the Landlord]2.',
        '[Vera Lund]1 ("{the Tenant}1") signs. {The Tenant}1 pays, unlike a tenant. It is {the\nTenant}1\'s duty.',
        '[Vera Lund]1 (hereinafter the "{Tenant}1") signs. The {Tenant}1 pays.',
        '[Vera Lund]1 (hereinafter "{the applicant}1") wrote. {The applicant}1 and other applicants left.',
        '[Vera Lund]1 ("{The Tenant}1") signs. Then {the Tenant}1 pays. {The Tenant}1 leaves.',
        '[Vera Lund]1 ("{The Tenant}1") signs. {The Tenant}1 leaves.',
        '[Acme Ltd]1 ("[Acme]1" or "{the Company}1") met [the Elm Company]2. {The Company}1 left.',
        '[Elm Court]1 sat. The [High Court of Oak]2 ("[the Court]2") sat. [The Court]2 rose.',
        'On <3 May 2008>1, [Vera Lund]2 ("{the Tenant}2") signed. {The Tenant}2 pays.',
        # These define nothing, or nothing for sure.
        '[Vera Lund]1 ("no comment") left.',
        '[Jane Austen]1 (author of "Emma") wrote. Emma sold well.',
        '[Ann Lee]1 and [Bo Ek]2 ("[the Tenants]3") sign. [The Tenants]3 pay.',
        '[Vera Lund]1 of <3 Mill Lane>2, <Elmford>3 ("the Tenant") signs. The Tenant pays.',
        '[Ann Lee]1 ("[the Tenant]2") signs. [Bo Ek]3 ("[the Tenant]2") signs. [The Tenant]2 pays.',
    ],
)
def test_defined_terms(nlp, markup):
    assert_reads_as_marked(nlp, markup)


@pytest.mark.parametrize(
    ("lang", "markup"),
    [
        ("de", "[Vera Lund]1 („{die Mieterin}1“) zahlt. {Die Mieterin}1 geht. [Dr. Lund]1 kommt."),
        ("zh", "[红星公司]1（以下简称“[甲方]1”）与[张三]2签约。[甲方]1付款。"),
        ("xx", "[Ms Joanna Kowal]1 met [Peter Kowal]2. [Ms Kowal]1 left. [Joanna Kowal's]1 letter came."),
    ],
)
def test_other_languages(lang, markup):
    assert_reads_as_marked(pipeline(lang), markup)


def test_a_term_that_is_used_before_its_definition_does_not_split_its_name(nlp):
    markup = '[Bo Ek]1 lets it to {the Tenant}2. [Vera Lund]2 ("{the Tenant}2") signs. [Vera Lund]2 pays {the Tenant}2.'
    _, *others = read(nlp, markup).objects()
    assert [[span.text for span in obj.mentions][-2:] for obj in others] == [["Vera Lund", "the Tenant"]]


def test_an_object_is_named_by_no_term_and_no_possessive(nlp):
    ontology = read(nlp, '[Bo Ek\'s]1 flat. [Bo Ek]1 ("[the Head Tenant]1") signs.')
    assert [obj["name"] for obj in ontology.objects()] == ["Bo Ek"]


def test_a_document_class_stands_beside_the_names(tmp_path):
    schema = "objects: {Lease: {document: true, properties: {rent: {type: text, from: [O]}}}, Party: {mentions: [P]}}"
    nlp = spacy.blank("en")
    nlp.add_pipe("oonp", config={"schema": str(write_schema(tmp_path, schema))})
    ontology = read(nlp, '[Bo Ek]1 ("the Tenant") signs. The Tenant pays <300>2.')
    assert [(obj.type, len(obj.mentions)) for obj in ontology.objects()] == [("Lease", 0), ("Party", 3)]


def test_no_mention_is_added_to_given_ones(nlp):
    record = {
        "text": 'Bo Ek ("the Tenant") signs. The Tenant pays.',
        "mentions": [{"start": 0, "end": 5, "label": "P"}],
    }
    assert next(parse_records(nlp, [record], given="mentions"))["mentions"] == record["mentions"]


def test_a_judgment_after_a_stock_ner(stock_name):
    nlp = spacy.load(stock_name, enable=["ner"])
    nlp.add_pipe("oonp")
    objects = [[span.text for span in obj.mentions] for obj in nlp(JUDGMENT)._.ontology.objects()]
    assert ["Ms Joanna Kowal", "Ms Kowal", "Joanna Kowal's"] in objects
    assert ["Peter Kowal", "Peter Kowal"] in objects
    assert ["the Elmford District Court", "the District Court"] in objects


def test_a_long_text_keeps_a_term_within_reach_and_compares_few_names(nlp, monkeypatch):
    compared = []
    monkeypatch.setattr(short_names, "_could_be_short_for", lambda *names: compared.append(names))
    letters = "bcdfghjklm"
    others = [f"[{a.upper()}{b}{c} Kowal]2 came." for a in letters for b in letters for c in letters]
    ontology = read(nlp, " ".join(['[Vera Lund]1 ("the Tenant") signs.', *others, "[Kowal]3 left. The Tenant pays."]))
    assert [span.text for span in ontology.objects()[0].mentions] == ["Vera Lund", "the Tenant", "The Tenant"]
    assert len(ontology.objects()) == 1002
    assert len(compared) < 1000
