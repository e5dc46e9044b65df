"""Convert the brat folders in $OONP_DATA/wetlab to records: python -m project.wetlab OUTPUT"""

import argparse
from pathlib import Path

from project.folders import data_folder
from spacy_oonp import write_records
from spacy_oonp.convert.annotations.conversion import convert_export
from spacy_oonp.ontology.records.draft import draft_schema

DEV_DOCUMENTS = 25  # enough to choose a checkpoint, with 2,000 links


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args(argv).output
    for split in ("train", "dev", "test"):
        records, _ = convert_export(data_folder() / "wetlab" / split, "brat")
        write_records(output / f"{split}.jsonl", records[:DEV_DOCUMENTS] if split == "dev" else records)
        if split == "train":
            (output / "schema.yml").write_text(draft_schema(records).to_yaml(), encoding="utf-8")


if __name__ == "__main__":
    main()
