"""Teradata Parallel Transporter (TPT) jobs."""
