"""Find the terms for kinds of people in texts, with no list of groups."""
