"""Weak records from tables in which each row is an event."""
