from tests.convert.annotations.results import from_items


def mention(name, sentence, start, end, type="PER"):
    return {"name": name, "sent_id": sentence, "pos": [start, end], "type": type}


ANN = [mention("Lee", 1, 0, 1, "ORG"), mention("Ann Lee", 0, 0, 2)]
OSLO = [mention("Oslo", 1, 2, 3, "LOC")]
ARTICLE = {
    "title": "Ann Lee",
    "sents": [["Ann", "Lee", "sings", "."], ["Lee", "left", "Oslo"]],
    "vertexSet": [ANN, OSLO],
    "labels": [{"r": "P551", "h": 0, "t": 1, "evidence": [1]}],
}


def test_clusters_are_objects_and_links_join_them(tmp_path):
    result = from_items(tmp_path, "docred", [ARTICLE])
    assert (result.record.id, result.record.text) == ("Ann Lee", "Ann Lee sings . Lee left Oslo")
    assert result.objects == [("PER", "Ann Lee=Lee"), ("LOC", "Oslo")]
    assert result.links == [("Ann Lee=Lee", "P551", "Oslo")]
    assert result.record.links[0].evidence == [1, 2]


def test_clusters_that_share_a_span_stay_apart(tmp_path):
    result = from_items(tmp_path, "docred", [ARTICLE | {"vertexSet": [OSLO + OSLO, OSLO]}])
    assert result.objects == [("LOC", "Oslo"), ("LOC", "Oslo")]
    assert result.repaired == {"repeated spans merged": 1}


def test_a_link_outlives_a_bad_mention_but_not_a_whole_cluster(tmp_path):
    bad = mention("Bo", 0, 3, 5)
    assert len(from_items(tmp_path, "docred", [ARTICLE | {"vertexSet": [[bad, *ANN], OSLO]}]).links) == 1
    result = from_items(tmp_path, "docred", [ARTICLE | {"vertexSet": [[bad], OSLO]}])
    assert result.dropped == {"spans outside their sentence": 1, "links that name no span or event": 1}


def test_a_blind_test_set_has_unknown_links(tmp_path):
    assert from_items(tmp_path, "docred", [ARTICLE | {"labels": None}]).record.links is None
