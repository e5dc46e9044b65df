"""What only pipelines saved by earlier releases need. Nothing imports this but the code that loads a component."""
