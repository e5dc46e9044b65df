import pytest

from spacy_oonp import OonpError
from spacy_oonp.inputs.known import read_known

THINGS = [("007", "Dominic Aldous", ("Aldous, Dominic", "Dom"), "Person"), ("8", "张三", (), None)]


@pytest.mark.parametrize(
    "text",
    [
        'id,name,aliases,type\n007,Dominic Aldous,"Aldous, Dominic; Dom",Person\n8,张三,,\n',
        "\ufeffPeople\r\n\r\nClass;Name;ID;Alias;Born\r\n"
        "Person; Dominic Aldous ;007;Aldous, Dominic|Dom;1980\r\n;;;;\r\n;张三;8",
    ],
)
def test_a_table_reads_however_it_was_saved(tmp_path, text):
    (tmp_path / "known.csv").write_bytes(text.encode())
    assert read_known(tmp_path / "known.csv") == THINGS


def test_an_encoding_can_be_named(tmp_path):
    (tmp_path / "known.csv").write_text("id,name\n1,Dvořák\n", encoding="cp1250")
    assert read_known(tmp_path / "known.csv", encoding="cp1250") == [("1", "Dvořák", (), None)]


def test_typed_cells_read_as_text(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(
        arrow.table({"id": [17.0], "name": ["Ann"], "aliases": [["A; B", "C"]]}), tmp_path / "a.parquet"
    )
    assert read_known(tmp_path / "a.parquet") == [("17", "Ann", ("A; B", "C"), None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,person\n1,Ann", "no column 'name'"),
        ("id,name\n", "no rows"),
        ("id,name\n1,Ann\n,Bo", "line 3: the column 'id' is empty"),
        ("id,name\n1,Ann\n#N/A,Bo", "line 3: '#N/A' is a placeholder"),
        ("id,name\nNA,Ann\n1,Bo\nNA,Cy", "line 4: 'NA' is a placeholder"),
        ("id,name\n1,Lee, Ann", "line 2: the row has more cells"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    (tmp_path / "known.csv").write_text(text)
    with pytest.raises(OonpError, match=message):
        read_known(tmp_path / "known.csv")
