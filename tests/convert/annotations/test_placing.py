import pytest

from tests.convert.annotations.results import from_brat


@pytest.mark.parametrize(
    ("before", "start", "counted"),
    [
        ("a\r\nb\r\n", 6, None),
        ("a\r\nb\r\n", 4, "CRLF as one character"),
        ("a\nb\n", 6, "each line break as two characters"),
        ("🚲🚲 ", 3, None),
        ("🚲🚲 ", 5, "UTF-16 units"),
        ("🚲🚲\r\n\r\n\r\n", 7, "UTF-16 units and CRLF as one character"),
        ("é 自行车 ", 13, "UTF-8 bytes"),
        ("e\u0301 👨\u200d👩\u200d👧 🇫🇷 ", 6, "visible characters"),
        ("\ufeffa ", 2, None),
        ("\ufeffa ", 3, "the byte-order mark"),
    ],
)
def test_the_quote_shows_how_offsets_were_counted(tmp_path, before, start, counted):
    result = from_brat(tmp_path, before + "Ann and Ann", f"T1\tPerson {start} {start + 3}\tAnn")
    assert result.record.text == before.removeprefix("\ufeff") + "Ann and Ann"
    assert result.record.mentions[0].start == result.record.text.index("Ann")
    assert [entry.detail for entry in result.report.entries] == ([f"they count {counted}"] if counted else [])


@pytest.mark.parametrize(
    ("span", "string", "repair"),
    [
        ("3 9\t sold ", "sold", "spans trimmed of whitespace"),
        ("6 10\tsold", "sold", "spans moved to their quoted text"),
        ("9 15\tA BIKE", "a bike", "quotes that differ a little (offsets kept)"),
        ("0 8\tnn so", "Ann sold", "quotes that are part of whole words (offsets kept)"),
        ('16 21\t"""now"""', '"now"', "quotes that differ a little (offsets kept)"),
        ('16 25\t"now"', '"now"', "spans cut at the end of the text"),
    ],
)
def test_repairs(tmp_path, span, string, repair):
    result = from_brat(tmp_path, 'Ann sold a bike "now"', f"T1\tX {span}")
    assert result.mentions == [("X", string)]
    assert (result.repaired, result.guessed) == ({repair: 1}, {})


@pytest.mark.parametrize(
    ("span", "string", "guess"),
    [
        ("4 7\tBo", "Bo", "spans moved to their quoted text"),  # there are two
        ("0 3\tnual", "nual", "spans moved to their quoted text"),  # inside a word
        ("15 28\tannual", "annual", "spans moved to their quoted text"),  # the offsets are whole words too
        ("15 27\tannual prizes", "annual price", "quotes that differ a little (offsets kept)"),
        ("22 40", "prices", "spans cut at the end of the text"),
    ],
)
def test_a_repair_that_could_be_another_is_a_guess(tmp_path, span, string, guess):
    result = from_brat(tmp_path, "Bo  told Bo of annual prices", f"T1\tX {span}")
    assert (result.mentions, result.guessed) == ([("X", string)], {guess: 1})


def test_ends_that_are_all_one_off_are_not_taken_for_whole_words(tmp_path):
    result = from_brat(tmp_path, "Ann, Bo, bikes", "T1\tX 0 4\tAnn", "T2\tX 5 8\tBo", "T3\tX 9 14\tbike")
    assert [string for _, string in result.mentions] == ["Ann", "Bo", "bike"]
    assert result.guessed == {"spans moved to their quoted text": 1}


@pytest.mark.parametrize(
    ("span", "loss"),
    [
        ("4 8\tgave", "spans whose quoted text is not there"),
        ("3 4\t ", "spans that are blank or outside the text"),
        ("40 44", "spans that are blank or outside the text"),
        ("8 4\tsold", "spans with impossible offsets"),
    ],
)
def test_a_lost_span_takes_its_links_along(tmp_path, span, loss):
    result = from_brat(tmp_path, "Ann sold it", "T1\tPerson 0 3\tAnn", f"T2\tX {span}", "R1\tdid Arg1:T1 Arg2:T2")
    assert result.mentions == [("Person", "Ann")]
    assert result.dropped == {loss: 1, "links lost with a span or event": 1}


def test_a_repeated_span_is_one_mention_but_another_label_is_another(tmp_path):
    result = from_brat(
        tmp_path,
        "Ann sold it",
        *("T1\tPerson 0 3\tAnn", "T2\tPerson 0 4\tAnn ", "T3\tSeller 0 3\tAnn", "T4\tItem 9 11\tit"),
        *("R1\tsold Arg1:T1 Arg2:T4", "R2\tsold Arg1:T2 Arg2:T4"),
    )
    assert result.objects == [("Person", "Ann"), ("Seller", "Ann"), ("Item", "it")]
    assert result.links == [("Ann", "sold", "it")]
    assert result.repaired.keys() == {"spans trimmed of whitespace", "repeated spans merged", "repeated links merged"}
