"""A study's reports: a page for each period, range or comparison, and the index."""

from stereometer.jobs.reporting.writing import report, supplement, write_due_reports

__all__ = ["report", "supplement", "write_due_reports"]
