"""Any part of a study, viewed or read: the work behind `Study.select`."""
