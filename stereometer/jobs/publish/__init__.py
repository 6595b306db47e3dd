"""What a study gives out: reports, tables and notifications."""
