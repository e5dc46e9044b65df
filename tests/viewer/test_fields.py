"""A document's fields, and properties with many values, in the page and in the report."""

from spacy_oonp import Record
from spacy_oonp.viewer import render_page, render_report
from spacy_oonp.viewer.replay import derive_actions
from tests.ontology.samples import changed, contract_record, contract_schema
from tests.viewer.looking import caption, texts

FIELDS = ["Acme", "Bolt; Sons", "$5", "$70", "Ohio", "lease", "land", "boats + gear"]


def test_the_replay_starts_with_the_document_and_adds_each_value():
    actions = derive_actions(Record.from_dict(contract_record()))
    assert (actions[0].offset, actions[0].action, actions[0].object) == (0, "new_object", "c1")
    assert [action.mention for action in actions if action.property == "party"] == [0, 1]
    assert [action.mention for action in actions if action.action == "skip"] == [5]


def test_each_value_has_its_row_evidence_and_step(show):
    page = show(render_page([contract_record()]))
    assert texts(page, ".row.head .name") == ["Contract", "Ann Lee"]
    assert texts(page, ".group:first-of-type .property .name") == FIELDS
    assert texts(page, ".node:has(b:text-is('Contract')) small")[0].startswith("Acme · Bolt; Sons")
    page.click(".row.property:has-text('Bolt')")
    assert texts(page, ".evidence") == ["Bolt; Sons"] and "0.6" in caption(page)
    page.keyboard.press("Escape")
    page.fill("#slider", "5")
    assert texts(page, ".property .name") == ["Acme", "lease", "land", "boats + gear"]
    assert "party of Contract = Acme" in caption(page) and "later" not in caption(page)


def test_each_value_of_a_weak_record_is_searched_for(show):
    obj = {"id": "c", "type": "Contract", "properties": {"party": ["Bolt", "Zed", "Acme"], "topic": ["cars"]}}
    page = show(render_page([{"text": "Acme and Bolt.", "objects": [obj]}], schema=contract_schema()))
    assert (texts(page, ".row.head .name"), texts(page, ".mention")) == (["Contract"], ["Acme", "Bolt"])
    assert texts(page, ".row.property:has(.absent-value)") == ["partyZed not in the text"]
    assert texts(page, "#summary .absent-value") == ["1 value not in the text"]


def test_the_report_marks_only_the_wrong_value(show):
    predicted = changed(contract_record(), "objects.0.properties.party.values.1", {"mention": 5})
    page = show(render_report([(contract_record(), predicted)]))
    assert sorted(texts(page, "#errors .name")) == ["party Contract: Bolt; Sons", "party Contract: Cog"]
    assert texts(page, "#gold-records .row:has(.verdict) .name") == ["Bolt; Sons"]
    assert texts(page, "#predicted-records .row:has(.verdict) .name") == ["Cog"]
