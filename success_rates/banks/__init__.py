"""Run records on disk: banks, the shards that they are merged from, and the archive."""
