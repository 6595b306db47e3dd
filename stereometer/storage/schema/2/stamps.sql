-- Shifts and campaigns have stamps of their own. So has each period's page, under the part 'pages'
-- and an empty source and group.
UPDATE summarised SET part = 'shifts' WHERE part = 'alerts';
