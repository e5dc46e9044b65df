"""A pipeline that needs no training, for the tests of parsing at scale."""

import spacy

from spacy_oonp import write_records
from tests.ontology.medication import FOLDER


def untrained():
    nlp = spacy.blank("xx")
    ruler = nlp.add_pipe("entity_ruler")
    nlp.add_pipe("oonp")
    ruler.add_patterns([{"label": "PERSON", "pattern": name} for name in ("Ann", "Bo", "张三")])
    return nlp


def write_documents(path, count):
    write_records(path, ({"id": f"d{i}", "text": f"Ann met Bo {i} times. Ann left."} for i in range(count)))
    return path


def follower():
    """It takes given drugs, finds their names in the text, and leaves their histories empty."""
    nlp = spacy.blank("xx")
    nlp.add_pipe("oonp", config={"schema": str(FOLDER / "schema.yml")})
    return nlp
