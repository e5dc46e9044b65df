"""Weak records from tables in which each row is a document or an event."""
