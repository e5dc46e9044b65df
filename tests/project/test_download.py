import io
import json
import tarfile
from itertools import pairwise

import pytest

from project import download
from spacy_oonp import Schema, read_records
from tests.corpora import external


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("OONP_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


def run(tmp_path, *options):
    urls = {"babi": tmp_path / "babi.tgz", "drug": tmp_path, "muc": tmp_path / "muc"}
    urls |= {name: tmp_path / name for name in ("propara", "litbank", "fold")}
    download.main([*(f"--{name}-url={path.as_uri()}" for name, path in urls.items()), *options])


def write_templates(folder):
    folder.mkdir()
    template = {"incident_type": "arson / attack", "PerpInd": [[["two men", 0], ["men", 4]]], "Target": []}
    for split in ("train", "dev", "test"):
        line = {"docid": split, "doctext": "two men set it alight", "templates": [template]}
        (folder / f"{split}.json").write_text(json.dumps(line))


SENTENCES = "9\t1\tFlour is sifted.\n9\t2\tIt becomes dough.\n"
ANSWERS = """9\t1\tflour ; meal\tMOVE\t?\t?
9\t1\tdough\tNONE\t-\t-
9\t2\tflour ; meal\tDESTROY\t?\t-
9\t2\tdough\tCREATE\t-\tbowl
"""
NOVEL = "Ida , a cook , left her town .\nIt missed her and it wept .\n"
CHAINS = """MENTION\tT1\t0\t6\t0\t7\ther town\tPER\tNOM
MENTION\tT2\t0\t0\t0\t0\tIda\tPER\tPROP
MENTION\tT3\t0\t2\t0\t3\ta cook\tPER\tNOM
MENTION\tT4\t0\t6\t0\t6\ther\tPER\tPRON
MENTION\tT5\t1\t0\t1\t0\tIt\tGPE\tPRON
COREF\tT1\ttown-1
COREF\tT2\tIda-0
COREF\tT4\tIda-0
COREF\tT5\ttown-1
APPOS\tT3\tT2
MENTION\tT6\t1\t4\t1\t4\tit\tGPE\tPRON
COREF\tT6\ttown-1
"""


def write_tables(folder, answers=ANSWERS, chains=CHAINS):
    files = {"litbank/1_ida_brat.txt": NOVEL, "litbank/1_ida_brat.ann": chains}
    for split in ("train", "dev", "test"):
        files |= {f"propara/{split}/sentences.tsv": SENTENCES, f"propara/{split}/answers.tsv": answers}
        files[f"fold/{split}.ids"] = "1_ida_brat.tsv\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def write_archive(path, tasks):
    with tarfile.open(path, "w:gz") as archive:
        for name in (f"v1/{f}/qa{t}_a-b_{s}.txt" for f in ("en", "en-10k") for t in tasks for s in ("train", "test")):
            member = tarfile.TarInfo(name)
            member.size = len(name)
            archive.addfile(member, io.BytesIO(name.encode()))


def upstream(ending):
    spans = [(0, 2, "Nh"), (4, 6, "NDR"), (7, 9, "Nh"), (9, 11, "NT")]
    relations = [(0, 4, "posess"), (7, 4, "posess"), (0, 9, "NA"), (0, 9, "traffic_in")]
    line = {
        "sentText": f"甲某持有某药，甲某当日{ending}",
        "entityMentions": [{"start": start, "end": end, "label": label} for start, end, label in spans],
        "relationMentions": [{"e1start": a, "e21start": b, "label": label} for a, b, label in relations],
    }
    return json.dumps(line) + "\n"


def test_each_corpus_arrives_once(tmp_path, data, capsys):
    write_archive(tmp_path / "babi.tgz", range(1, 21))
    (tmp_path / "train.json").write_text("".join(map(upstream, [0, 0, "shared", *range(1, 12)])))
    (tmp_path / "test.json").write_text(upstream("shared"))
    write_templates(tmp_path / "muc")
    write_tables(tmp_path)
    run(tmp_path)
    assert "left out a traffic_in link" in capsys.readouterr().err
    assert (data / "babi/en/qa13_a-b_test.txt").read_text() == "v1/en/qa13_a-b_test.txt"
    schema = Schema.from_file(data / "drug-zh/schema.yml")
    train, dev, test = (list(read_records(data / f"drug-zh/{s}.jsonl", schema)) for s in ("train", "dev", "test"))
    assert (len(train), [record.id for record in dev]) == (10, ["drug-train-0", "drug-train-12"])
    assert [(obj.id, obj.mentions) for obj in test[0].objects] == [("p1", [0, 2]), ("d2", [1])]
    assert test[0].to_dict()["links"] == [{"type": "possess", "source": "p1", "target": "d2"}]
    (news,) = read_records(data / "muc4/dev.jsonl", Schema.from_file(data / "muc4/schema.yml"))
    event, person = news.objects
    assert (event.type, event.properties["type"].value) == ("Incident", "arson")
    assert (person.type, person.properties["name"].spellings) == ("Person", ["two men", "men"])
    assert [link.type for link in news.links] == ["perpetrator"]

    (tmp_path / "babi.tgz").unlink()
    run(tmp_path)
    assert capsys.readouterr().out.count("is there already") == 5


def test_propara_becomes_histories(tmp_path, data):
    write_tables(tmp_path)
    run(tmp_path, "--only=propara")
    (record,) = read_records(data / "propara/dev.jsonl", Schema.from_file(data / "propara/schema.yml"))
    assert (record.text, record.snapshots) == ("Flour is sifted. It becomes dough.", [0, 16, 34])
    dough, flour = (
        {name: [(e.value, e.since, e.until) for e in obj.properties[name].history] for name in ("exists", "place")}
        for obj in record.objects
    )
    assert dough == {"exists": [("no", 0, 34), ("yes", 34, None)], "place": [("bowl", 34, None)]}
    assert flour == {"exists": [("yes", 0, 34), ("no", 34, None)], "place": [(None, 0, 16), (None, 16, 34)]}
    assert record.objects[1].properties["name"].spellings == ["flour", "meal"]


def test_litbank_becomes_objects_with_one_label_each(tmp_path, data):
    write_tables(tmp_path)
    run(tmp_path, "--only=litbank")
    (record,) = read_records(data / "litbank/dev.jsonl", Schema.from_file(data / "litbank/schema.yml"))
    words = [record.text[mention.start : mention.end] for mention in record.mentions]
    objects = [(obj.type, [words[index] for index in obj.mentions]) for obj in record.objects]
    assert objects == [("PER", ["Ida", "her"]), ("PER", ["a cook"]), ("GPE", ["her town", "It", "it"])]
    assert (record.id, record.mentions[3].label) == ("1_ida", "GPE")


@pytest.mark.parametrize("name", ["propara", "litbank"])
@pytest.mark.parametrize("fault", ["web page", "empty", "cut short"])
def test_a_faulty_table_leaves_nothing(tmp_path, data, name, fault):
    tables = {"web page": ["<html>"] * 2, "empty": ["", ""], "cut short": [ANSWERS[:-27], CHAINS[:50]]}
    write_tables(tmp_path, *tables[fault])
    with pytest.raises(SystemExit, match=f"Cannot fetch {name}"):
        run(tmp_path, f"--only={name}")
    assert not list(data.iterdir())


@pytest.mark.parametrize("split", ["train", "dev"])
def test_the_conversion_rebuilds_a_local_copy_of_propara_from_its_places(split):
    records, sentences, answers = list(read_records(external(f"propara/{split}.jsonl"))), [], []
    for record in records:
        for number, (start, end) in enumerate(pairwise(record.snapshots), 1):
            sentences.append(f"{record.id}\t{number}\t{record.text[start:end]}")
            for obj in record.objects:
                name, history = "; ".join(obj.properties["name"].spellings), obj.properties["place"].history
                places = [next((e.value or "?" for e in history if e.holds_at(at)), "-") for at in (start, end)]
                action = "MOVE" if "-" not in places and any(e.since == end for e in history) else "NONE"
                answers.append("\t".join([record.id, str(number), name, action, *places]))
    assert list(download.propara_records("\n".join(sentences), "\n".join(answers))) == records


@pytest.mark.parametrize("fault", ["absent", "web page", "cut short", "incomplete"])
def test_a_failure_exits_and_leaves_nothing(tmp_path, data, fault):
    archive = tmp_path / "babi.tgz"
    if fault == "web page":
        for path in (archive, tmp_path / "test.json"):
            path.write_text("<html>")
    elif fault != "absent":
        write_archive(archive, [1] if fault == "incomplete" else range(1, 21))
    if fault == "cut short":
        archive.write_bytes(archive.read_bytes()[:400])
    with pytest.raises(SystemExit, match=r"Cannot fetch babi from file:.*\nCannot fetch drug-zh"):
        run(tmp_path)
    assert not list(data.iterdir())


def test_the_conversion_rebuilds_a_local_copy_from_its_spans():
    schema = Schema.from_file(download.DRUG_SCHEMA)
    labels = {ours: theirs for theirs, ours in download.DRUG_LABELS.items()}
    for record in read_records(external("drug-zh/test.jsonl")):
        starts = {obj.id: record.mentions[obj.mentions[0]].start for obj in record.objects}
        line = {
            "sentText": record.text,
            "entityMentions": [span.model_dump() | {"label": labels[span.label]} for span in record.mentions],
            "relationMentions": [
                {"e1start": starts[link.source], "e21start": starts[link.target], "label": link.type}
                for link in record.links
            ],
        }
        assert download.drug_record(line, record.id, schema) == record


def test_another_file_at_the_default_address_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "fetch", lambda url: b"moved")
    with pytest.raises(ValueError, match="checksum"):
        download.fetch_babi(download.BABI_URL, tmp_path)
