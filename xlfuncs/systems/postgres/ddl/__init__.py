"""Tables, types and indexes, from a script or a plain pg_dump."""
