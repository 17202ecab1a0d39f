"""Games by id, in memory or in a run folder. Reading one never imports or runs what it names."""
