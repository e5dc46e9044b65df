"""The files are written by dkpro-cassis, with the types and the folders that INCEpTION uses."""

import io
import json
import zipfile

import pytest
from typer.testing import CliRunner

from spacy_oonp import OonpError, read_records
from spacy_oonp.cli import app
from spacy_oonp.convert.annotations.inception import files
from tests.convert.annotations.results import Converted

cassis = pytest.importorskip("cassis")

TEXT = "🚲 Ann met Bo.\r\nShe paid."
ANN, MET, BO, SHE = (2, 5), (6, 9), (10, 12), (15, 18)
DKPRO = "de.tudarmstadt.ukp.dkpro.core.api."
STRING, SPAN = "uima.cas.String", "uima.tcas.Annotation"
ENDS = {"Governor": SPAN, "Dependent": SPAN}
TYPES = {
    f"{DKPRO}metadata.type.DocumentMetaData": (SPAN, {"documentTitle": STRING, "documentId": STRING}),
    f"{DKPRO}segmentation.type.Token": (SPAN, {}),
    f"{DKPRO}lexmorph.type.pos.POS": (SPAN, {"PosValue": STRING}),
    f"{DKPRO}ner.type.NamedEntity": (SPAN, {"value": STRING, "identifier": STRING}),
    f"{DKPRO}coref.type.CoreferenceLink": (SPAN, {"next": SPAN, "referenceType": STRING}),
    f"{DKPRO}coref.type.CoreferenceChain": ("uima.cas.AnnotationBase", {"first": SPAN}),
    "webanno.custom.Relation": (SPAN, ENDS | {"name": STRING, "comment": STRING}),
    "webanno.custom.Slot": ("uima.cas.TOP", {"role": STRING, "target": SPAN}),
    "webanno.custom.Meeting": (
        SPAN,
        {"who": "uima.cas.FSArray", "mood": STRING, "negated": "uima.cas.Boolean", "hours": "uima.cas.Integer"},
    ),
    "webanno.custom.Thing": (SPAN, {"kind": STRING, "type": STRING}),
    "webanno.custom.About": ("uima.cas.AnnotationBase", {"genre": STRING}),
}


class Document:
    def __init__(self, title="a.txt", owner="ana"):
        types = cassis.TypeSystem()
        for name, (parent, features) in TYPES.items():
            created = types.create_type(name, parent)
            for feature, range in features.items():
                types.create_feature(created, feature, range)
        self.cas = cassis.Cas(types, sofa_string=TEXT)
        self.add("DocumentMetaData", (0, len(TEXT)), documentTitle=title, documentId=owner)
        self.add("Token", ANN)

    def make(self, name, offsets=(), /, **features):
        type = self.cas.typesystem.get_type(next((full for full in TYPES if full.endswith(f".{name}")), name))
        return type(**dict(zip(("begin", "end"), offsets)), **features)

    def add(self, *args, **features):
        self.cas.add(made := self.make(*args, **features))
        return made

    def entity(self, offsets, label="PER", **features):
        return self.add("NamedEntity", offsets, value=label, **features)

    def files(self, form, stem="a"):
        if form == "json":
            return {f"{stem}.json": self.cas.to_json()}
        pair = {f"{stem.rpartition('/')[2]}.xmi": self.cas.to_xmi(), "TypeSystem.xml": self.cas.typesystem.to_xml()}
        return pair if form == "xmi" else {f"{stem}.zip": zipped(pair)}


def zipped(contents):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / next(iter(contents))


@pytest.fixture(params=["json", "xmi", "zip"])
def convert(request, tmp_path):
    return lambda document, **options: Converted(write(tmp_path, document.files(request.param)), "inception", **options)


def test_spans_relations_and_chains(convert):
    document = Document()
    ann, bo = document.entity(ANN, identifier="http://kb/1"), document.entity(BO)
    document.add("Relation", BO, Governor=ann, Dependent=bo, name="met", comment="sure")
    she = document.add("CoreferenceLink", SHE, referenceType="PRON")
    document.add("CoreferenceChain", first=document.add("CoreferenceLink", ANN, next=she))
    document.add("POS", ANN, PosValue="NNP")
    document.add("About", genre="mail")
    result = convert(document)
    assert (result.record.id, result.record.text) == ("a.txt", TEXT)
    assert result.mentions == [("PER", "Ann"), ("PER", "Bo"), ("PRON", "She")]
    assert result.links == [("Ann=She", "met", "Bo")]
    assert result.record.mentions[0].kb_id == "http://kb/1"
    assert [note["value"] for note in result.record.meta["notes"]] == [{"comment": "sure"}, {"genre": "mail"}]
    assert result.kinds("LEFT_OUT") == {"layers of grammar": 1}
    assert result.dropped == result.guessed == result.repaired == {}


def test_slots_are_links_and_other_features_properties(convert):
    document = Document()
    slots = [document.make("Slot", role=role, target=document.entity(at)) for role, at in (("host", ANN), (None, BO))]
    who = document.make("uima.cas.FSArray", elements=[*slots, document.make("Slot", role="empty")])
    document.add("Meeting", MET, who=who, mood="warm", negated=True, hours=2)
    result = convert(document)
    assert ("Meeting", "met") in result.objects
    assert result.links == [("met", "host", "Ann"), ("met", "who", "Bo")]
    assert result.properties == {("met", "mood"): "warm", ("met", "negated"): "true"}
    assert result.record.meta["notes"][0]["value"] == 2


def test_equal_ids_of_a_knowledge_base_join_mentions(convert):
    document = Document()
    for offsets, id in ((ANN, "Q1"), (BO, "Q2"), (SHE, "Q1")):
        document.entity(offsets, identifier=id)
    assert convert(document).objects == [("PER", "Ann=She"), ("PER", "Bo")]


def test_two_features_that_may_be_the_label_are_a_guess_until_one_is_named(convert):
    (document := Document()).add("Thing", ANN, kind="adult", type_="PER")
    assert convert(document).guessed == {"the labels of a layer": 1}
    result = convert(document, label_feature=["Type"])
    assert (result.mentions, result.properties, result.guessed) == ([("PER", "Ann")], {("Ann", "kind"): "adult"}, {})
    with pytest.raises(OonpError, match="Did you mean 'kind'"):
        convert(document, label_feature=["kin"])


def test_what_no_record_can_hold_is_reported(convert):
    document = Document()
    document.add("Relation", BO, Governor=document.entity(ANN), Dependent=document.add("Token", BO), name="met")
    document.entity((6, 6))
    assert convert(document).dropped == {
        "spans that are blank or outside the text": 1,
        "links that name no span or event": 1,
    }


@pytest.mark.parametrize("form", ["json", "zip"])
@pytest.mark.parametrize("packed", [False, True])
def test_of_a_project_each_documents_most_final_copy_is_kept(tmp_path, form, packed):
    copies = {
        "curated": {"CURATION_USER": "CURATION_FINISHED", "ana": "FINISHED"},
        "in curation": {"CURATION_USER": "CURATION_IN_PROGRESS", "ana": "IN_PROGRESS", "ben": "FINISHED"},
        "open": {"ana": "IN_PROGRESS", "INITIAL_CAS": None},
        "locked": {"ana": "IGNORE"},
    }
    contents, project = (
        {"source/a.json": Document().cas.to_json()},
        {"source_documents": [], "annotation_documents": []},
    )
    for name, states in copies.items():
        for user, state in states.items():
            (document := Document(name, user)).entity(ANN, label=user)
            is_curator = user == "CURATION_USER"
            contents |= document.files(form, f"{'curation' if is_curator else 'annotation'}/{name}/{user}")
            entry = {"name": name, "state": state} | ({} if is_curator else {"user": user})
            project["source_documents" if is_curator else "annotation_documents"].append(entry)
    contents["exportedproject.json"] = json.dumps(project)
    first = write(tmp_path, {"project.zip": zipped(contents)} if packed else contents)
    result = Converted(first if packed else tmp_path, "inception")
    labels = {record.id: record.mentions[0].label for record in result.records}
    assert labels == {"curated": "CURATION_USER", "in curation": "ben", "open": "ana"}
    assert result.guessed == {"documents that are not marked as finished, taken as complete": 1}
    assert result.dropped == {}


def test_the_command_reads_a_folder_that_holds_its_own_output(tmp_path):
    (document := Document()).entity(ANN)
    write(tmp_path, {"a.json": b"\xef\xbb\xbf" + document.cas.to_json().encode()})
    for _ in range(2):
        arguments = ["convert", str(tmp_path), "--from", "INCEpTION", "--strict", "-o", str(tmp_path / "out.json")]
        assert CliRunner().invoke(app, arguments).exit_code == 0
        assert len(list(read_records(tmp_path / "out.json"))) == 1


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda xmi: {"a.xmi": xmi["a.xmi"]}, "no TypeSystem.xml for it"),
        (lambda xmi: xmi | {"a.xmi": xmi["a.xmi"][:-30]}, "a.xmi: cannot read it as a UIMA CAS"),
        (lambda xmi: xmi | {"TypeSystem.xml": "<"}, "cannot read it as a UIMA type system"),
        (lambda _: {"a.zip": "PK"}, "cannot read it as a zip archive"),
        (lambda _: {"a.tsv": "#FORMAT=WebAnno TSV 3.3"}, "no UIMA CAS file.*export as UIMA CAS JSON"),
        (lambda _: {"a.zip": zipped({"annotation_ser/a/ana.ser": ""})}, "secondary format"),
        (lambda _: {"a.zip": zipped({"a.xmi": " " * 10**6})}, "more than the limit"),
    ],
)
def test_refusals(tmp_path, monkeypatch, spoil, message):
    monkeypatch.setattr(files, "MAX_FILE", 10**5)
    with pytest.raises(OonpError, match=message):
        Converted(write(tmp_path, spoil(Document().files("xmi"))), "inception")
