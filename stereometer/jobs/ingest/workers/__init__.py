"""Where the chunks of a replay are measured. Each worker imports this, so it stays light."""
