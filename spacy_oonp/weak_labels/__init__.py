"""Find where the values of weak records stand in their texts, so that they can train every component."""
