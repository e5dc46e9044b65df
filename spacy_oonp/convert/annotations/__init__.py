"""Convert the exports of annotation tools to records, and account for everything that does not carry over."""
