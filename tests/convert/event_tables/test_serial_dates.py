"""Dates that a spreadsheet saved as counts of days."""

import pytest

from tests.convert.event_tables.test_fields import drafted, fields, table, with_schema

TEXTS = ["It runs for one year from 30 November 2021.", "It began on 03/04/2020.", "Signed in March 2020."]
DATES = ["2021-11-30", "2020-04-03", "March 2020"]
SCHEMA = "objects: {Deed: {document: true, properties: {start: {type: text, from: [DATE], parse: date}}}}"


def sheet(cells, texts=TEXTS):
    return table(("text", "start"), *zip(texts, cells))


@pytest.mark.parametrize(
    "cells",
    [
        ["44530", "43924", "43891"],
        ["44530.75", "43,924.00", "43891"],
        ["43068", "42462", "42429"],  # counted from 1904
        ["2021-11-30", "43924", "March 2020"],
    ],
)
def test_they_are_dates_where_the_texts_show_it(tmp_path, cells):
    schema, records, output = drafted(tmp_path, sheet(cells))
    assert schema.objects["Document"].properties["start"].parse == "date" and "serial numbers" in output
    assert [fields(record)["start"][0] for record in records] == DATES


def test_numbers_stay_numbers(tmp_path):
    texts = ["On 30 November 2021, 44,530 came.", "Then 43924 came.", "Nobody counted."]
    _, records, output = drafted(tmp_path, sheet(["44530", "43924", "43891"], texts))
    assert fields(records[0])["start"] == ["44530"] and "serial" not in output


def test_a_column_of_dates_keeps_its_years(tmp_path):
    _, records = with_schema(tmp_path, sheet(["44530", "2020", "40000"]), schema=SCHEMA)
    assert [fields(record)["start"][0] for record in records] == ["2021-11-30", "2020", "2009-07-06"]


def test_the_cause_is_named_where_no_text_confirms_them(tmp_path):
    output, _ = with_schema(tmp_path, sheet(["40000"]), schema=SCHEMA)
    assert "may be serial numbers" in output
