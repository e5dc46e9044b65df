"""The text of a file that is one document: PDF, Word, HTML or plain text."""
