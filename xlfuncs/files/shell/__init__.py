"""What shell scripts and batch files write out."""
