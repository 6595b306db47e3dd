"""The one reader of users' tables: archives, coding sheets, seeds, norms and word lists."""
