"""Records whose properties change."""

TEXT = "Ann takes 5 mg. Now it is 10 mg. It was raised. It stopped."
ENDS = [0, 15, 32, 47, 59]
DOSES = [("5 mg", 15, 32), ("10 mg", 32, 47), (None, 47, 59)]  # four changes, with the end
SCHEMA = """\
objects:
  Patient:
    mentions: [PERSON]
    properties:
      name: {type: text}
      dose: {type: text, from: [DOSE], changes: true}
"""


def history(*entries, **more):
    """An entry is a value or a dict, its `since`, and any `until`."""
    return {
        "history": [
            (value if isinstance(value, dict) else {"value": value}) | dict(zip(("since", "until"), times)) | more
            for value, *times in entries
        ]
    }


def patient(*entries, id="p", name="Ann", score=None, **more):
    return {"id": id, "type": "Patient", "properties": {"name": name, "dose": history(*entries, score=score)}} | more


def record(*objects, spans=(), **more):
    """`spans` are the words of its mentions."""
    mentions = [
        {
            "start": TEXT.index(words),
            "end": TEXT.index(words) + len(words),
            "label": "PERSON" if words == "Ann" else "DOSE",
        }
        for words in spans
    ]
    return {"id": "a", "text": TEXT, "mentions": mentions or None, "objects": list(objects), "snapshots": ENDS} | more
