import pytest

from spacy_oonp import OonpError
from tests.convert.annotations.results import Converted, from_brat

TEXT = "Ann sold Bo a bike, which upset her dad."
ANN, BO, BIKE, HER = "T1\tPerson 0 3\tAnn", "T2\tPerson 9 11\tBo", "T3\tItem 14 18\tbike", "T4\tPronoun 32 35\ther"
SOLD, UPSET = "T5\tSale 4 8\tsold", "T6\tEffect 26 31\tupset"


@pytest.fixture
def convert(tmp_path):
    return lambda *lines, **options: from_brat(tmp_path, TEXT, *lines, **options)


@pytest.mark.parametrize("ends", ["Arg1:T1 Arg2:T3", "Arg2:T3 Arg1:T1", "Owner:T1 Thing:T3\t"])
def test_a_relation_is_a_link(convert, ends):
    result = convert(f"R1\towns {ends}", BIKE, ANN)
    assert result.links == [("Ann", "owns", "bike")]
    assert result.record.links[0].evidence == [0, 1]
    assert result.record.event_spans is None
    assert result.report.entries == []


def test_events_may_be_nested_or_have_no_arguments(convert):
    result = convert(SOLD, UPSET, "E1\tEffect:T6 Cause:E2", "E2\tSale:T5 ")
    assert result.objects == [("Sale", "sold#1"), ("Effect", "upset#2")]
    assert [span.label for span in result.record.event_spans] == ["Sale", "Effect"]
    assert result.links == [("upset#2", "Cause", "sold#1")]
    assert result.mentions == []


def test_events_that_share_a_trigger_have_their_own_indices(convert):
    result = convert(ANN, BO, SOLD, "E1\tSale:T5 Party:T1", "E2\tSale:T5 Party:T2")
    assert result.links == [("sold#1", "Party", "Ann"), ("sold#2", "Party", "Bo")]


@pytest.mark.parametrize(
    ("first", "second", "types"),
    [("Party", "Party2", ["Party", "Party"]), ("Arg1", "Arg2", ["Arg1", "Arg2"]), ("ARG0", "ARG2", ["ARG0", "ARG2"])],
)
def test_numbered_roles(convert, first, second, types):
    assert [link[1] for link in convert(ANN, BO, SOLD, f"E1\tSale:T5 {first}:T1 {second}:T2").links] == types


def test_a_trigger_stands_for_its_event(convert):
    result = convert(ANN, SOLD, "T7\tSale 26 31\tupset", "E1\tSale:T5", "R1\tby Arg1:T5 Arg2:T1", "A1\tNegated T7")
    assert result.links == [("sold#1", "by", "Ann")]
    assert result.properties == {("upset#2", "Negated"): "true"}
    assert result.repaired == {"triggers with no event, made events": 1}


def test_equiv_is_identity_and_the_first_mention_gives_the_class(convert):
    result = convert(ANN, BO, BIKE, HER, "*\tEquiv T4 T2", "*\tEquiv T2 T1", "R1\towns Arg1:T4 Arg2:T3")
    assert result.objects == [("Person", "Ann=Bo=her"), ("Item", "bike")]
    assert result.links == [("Ann=Bo=her", "owns", "bike")]


def test_another_symmetric_relation_links_both_ways(convert):
    assert convert(ANN, BO, "*\tKin T1 T2").links == [("Ann", "Kin", "Bo"), ("Bo", "Kin", "Ann")]


def test_equal_events_are_one_but_an_event_is_never_an_entity(convert):
    result = convert(
        ANN, SOLD, "T7\tSale 26 31\tupset", "E1\tSale:T5", "E2\tSale:T7", "*\tEquiv E1 E2", "*\tEquiv T1 E1"
    )
    assert [span.index for span in result.record.event_spans] == [1, 1]
    assert [link[1] for link in result.links] == ["Equiv"]


def test_attributes_are_categories(convert):
    result = convert(ANN, SOLD, "E1\tSale:T5", "M1\tNegation E1", "A1\tAge T1 Adult", "A2\tAge T1 Child", "A3\tSure R9")
    assert result.properties == {("Ann", "Age"): "Adult", ("sold#1", "Negation"): "true"}
    assert result.dropped == {"second values of one property": 1, "attributes that name no span or event": 1}


@pytest.mark.parametrize("span", ["0 3;14 18\tAnn bike", "14 18;0 3\tbike Ann", "14 18;0 3\tAnn bike"])
def test_a_discontinuous_span_lists_its_fragments(convert, span):
    assert convert(f"T1\tItem {span}").record.to_dict()["mentions"] == [
        {"start": 0, "end": 18, "label": "Item", "fragments": [{"start": 0, "end": 3}, {"start": 14, "end": 18}]}
    ]


def test_notes_and_normalisations_go_to_meta(convert):
    result = convert(ANN, "#1\tAnnotatorNotes T1\tnot sure: ask", "N1\tReference T1 Staff:12\tAnn Lee")
    assert result.record.meta["notes"] == [
        {"object": "o1", "type": "AnnotatorNotes", "text": "not sure: ask"},
        {"object": "o1", "type": "Reference", "text": "Ann Lee", "id": "Staff:12"},
    ]


def test_each_loss_has_its_file_and_line(convert, tmp_path):
    result = convert(ANN, "", "R1\towns Arg1:T1 Arg2:T30", "what?", "E1\tSale:T9 Seller:T1", "T1\tItem 14 18\tbike")
    assert {entry.topic: entry.where for entry in result.report.losses} == {
        topic: f"{tmp_path / 'a.ann'}, line {line}"
        for topic, line in [
            ("links that name no span or event", 3),
            ("lines that are not brat annotations", 4),
            ("events without a trigger", 5),
            ("links lost with a span or event", 5),
            ("annotations whose id is taken", 6),
        ]
    }
    assert result.mentions == [("Person", "Ann")]


def test_the_trigger_of_a_lost_event_does_not_become_an_entity(convert):
    result = convert(SOLD, UPSET, "E1\tSale:T5", "E1\tEffect:T6")
    assert result.objects == [("Sale", "sold#1")]
    assert result.dropped == {"annotations whose id is taken": 1}


def test_a_quote_may_run_over_two_lines(tmp_path):
    result = from_brat(tmp_path, "a red\nbike", "T1\tItem 2 10\tred\nbike", "T2\tColour 2 5\tred")
    assert result.mentions == [("Colour", "red"), ("Item", "red\nbike")]
    assert result.report.entries == []


def test_files_as_an_editor_saves_them(convert):
    result = convert(
        "\ufeff" + ANN + "\r",
        "\r",
        BIKE.replace(" ", "\xa0").replace("\t", "    ") + " \r",
        "R1 owns Arg1:T1 Arg2:T3\r",
    )
    assert result.links == [("Ann", "owns", "bike")]
    assert result.report.entries == []


def test_a_folder_of_a1_and_a2_files(tmp_path):
    files = {"x/1.txt": TEXT, "x/1.a1": ANN, "x/1.A2": f"{SOLD}\nE1\tSale:T5 Seller:T1", "x/._1.ann": "junk"}
    files |= {"y/1.txt": TEXT + "!", "y/1.ann": "", "README.txt": "Hello", "lost.ann": ANN}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    result = Converted(tmp_path, "brat")
    assert [(record.id, len(record.event_spans)) for record in result.records] == [("x/1", 1), ("y/1", 0)]
    assert result.links == [("sold#1", "Seller", "Ann")]
    assert result.dropped == {"annotation files with no .txt file": 1}
    assert result.kinds("LEFT_OUT") == {"texts with no annotation file": 1}
    assert Converted(tmp_path / "x" / "1.a1", "brat").links == result.links


def test_a_folder_with_no_documents_is_refused(tmp_path):
    with pytest.raises(OonpError, match=r"found no \.txt file with an \.ann"):
        Converted(tmp_path, "brat")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("quote", ["From: Mira\r To: Tom\r", "From: Mira\r\nTo: Tom", "From: Mira To: Tom"])
def test_a_quote_may_hold_the_texts_line_breaks(tmp_path, quote, end):
    lines = [f"T1\tHead 0 11;12 20\t{quote}", "T2\tORG 21 25\tAcme", "R1\tat Arg1:T1 Arg2:T2"]
    result = from_brat(tmp_path, "From: Mira\r\nTo: Tom\r\nAcme pays.\r\n", end.join(lines))
    assert result.links == [("From: Mira\r\nTo: Tom", "at", "Acme")]
    assert result.dropped == result.guessed == {}


def test_labels_that_are_ids_of_clusters_get_a_warning(tmp_path):
    result = from_brat(tmp_path, "a " * 1001, *(f"T{n}\tc{n} {2 * n} {2 * n + 1}\ta" for n in range(1001)), draft=False)
    assert "1,001 classes, such as 'c0'" in result.report.warnings[0] and "--same-as" in result.report.warnings[0]
