"""What `oonp check` finds in gold records before training."""
