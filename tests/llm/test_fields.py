"""`oonp label` fills in a document's fields, and joins those of a long text's parts."""

import json

import pytest

from spacy_oonp import Ontology, Record, read_records
from spacy_oonp.llm.prompt import Prompt, as_reply, reply_schema
from tests.components.samples import oonp, write_schema
from tests.llm.stand_in import serve
from tests.llm.test_label import arguments
from tests.llm.test_long_texts import FILLER, known_in, reply
from tests.ontology.samples import CONTRACT_YAML, contract_record, contract_schema

WORDS = "Acme, Bolt, Cog, Ohio, Utah, Ann Lee, Annie, Mrs Lee."


def contract(id="c", **fields):
    return id, "Contract", fields


def label(folder, *replies):
    """Labels a text of as many parts as there are replies."""
    text, answers = " ".join([WORDS, *[FILLER] * (14 * len(replies) - 1)] if replies else []), iter(replies)
    with serve(lambda part: next(answers)) as (url, requests):
        command = arguments(folder, [text], url, "--max-characters", 1000)
        write_schema(folder, CONTRACT_YAML)
        result = oonp(*command)
    assert result.exit_code == 0 and len(requests) == len(replies), result.output
    (record,) = read_records(folder / "out.jsonl", contract_schema())
    return Ontology.from_dict(record), result.output, requests


def fields(ontology):
    (obj,) = ontology.objects("Contract")
    return obj.properties


def test_the_reply_has_one_document_object_and_lists():
    form = reply_schema(contract_schema())["properties"]["objects"]["properties"]["Contract"]
    assert form["properties"]["properties"]["properties"]["party"] == {"type": "array", "items": {"type": "string"}}
    instructions = Prompt(contract_schema()).instructions
    assert "- Contract (the document itself)" in instructions and "- party (a list, each text)" in instructions
    example = as_reply(Record.from_dict(contract_record()), contract_schema())["objects"]["Contract"]["properties"]
    assert (example["party"], example["law"]) == (["Acme", "Bolt; Sons"], "Ohio")


@pytest.mark.parametrize(
    ("listed", "kept", "said"),
    [
        (
            [contract(party=["acme", "Bolt", "Acme"], fee=[], law=None)],
            {"party": ["Acme", "Bolt"], "fee": [], "law": None},
            "",
        ),
        ([contract(party="Acme", topic=["LAND", None])], {"party": ["Acme"], "topic": ["land"]}, ""),
        ([contract(party=["Acme", "Zed"], fee=["$9"])], {"party": ["Acme"]}, "not in the text (2)"),
        (
            [contract(party=["Acme"], law="Ohio"), contract(party=["Cog"], law="Utah")],
            {"party": ["Acme", "Cog"]},
            "several values (1)",
        ),
        ([], {}, "without the document's fields"),
    ],
)
def test_what_is_kept_of_one_reply(tmp_path, listed, kept, said):
    ontology, output, _ = label(tmp_path, reply(listed))
    assert fields(ontology) == kept
    assert said in output and ("Dropped" in output) == bool(said)


def test_a_blank_text_has_its_document_object(tmp_path):
    assert fields(label(tmp_path)[0]) == {"party": [], "fee": [], "law": None, "kind": None, "topic": []}


def test_the_parts_give_one_document_with_all_their_values(tmp_path):
    ontology, output, requests = label(
        tmp_path,
        reply([contract("a", party=["Acme"], fee=[], law=None), ("p", "Person", {"name": ["Ann Lee", "Annie"]})]),
        reply(
            [
                contract("b", party=["Bolt", "acme"], fee=[], law="Ohio"),
                ("q", "Person", {"name": ["Mrs Lee", "Annie"]}),
            ],
            [("signed", "q", "b")],
        ),
        reply([contract("known-1", party=["Cog"], fee=[], law=None)]),
    )
    assert fields(ontology) == {"party": ["Acme", "Bolt", "Cog"], "fee": [], "law": "Ohio"} and "Dropped" not in output
    ((link,), (person,)) = ontology.links(), ontology.objects("Person")
    assert (link.source, link.target.type, person["name"]) == (person, "Contract", ["Ann Lee", "Annie", "Mrs Lee"])
    assert json.dumps(known_in(requests[2])["objects"]["Contract"]["properties"]["party"]) == '["Acme", "Bolt"]'


@pytest.mark.parametrize(
    ("id", "kept", "said"),
    [("known-1", {"law": "Utah"}, "a later part has replaced (1)"), ("c", {}, "two parts disagree (1)")],
)
def test_a_single_value_on_which_parts_disagree(tmp_path, id, kept, said):
    ontology, output, _ = label(tmp_path, reply([contract(law="Ohio")]), reply([contract(id, law="Utah")]))
    assert fields(ontology) == kept and said in output
