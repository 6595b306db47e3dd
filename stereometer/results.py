"""The types that the API returns. Each is defined beside the work that makes it."""

from stereometer.coding import Coding
from stereometer.history.corpora import Replication, StoredCorpus
from stereometer.jobs.editing import Edit
from stereometer.jobs.explore.reading import Reading
from stereometer.jobs.explore.views import View
from stereometer.jobs.ingest.monitor import MonitorRun
from stereometer.jobs.inspecting import Inspection
from stereometer.jobs.publish.alert_list import AlertList
from stereometer.selection import Selection
from stereometer.storage.posts import Added
from stereometer.validation.samples import Sample, Validation

__all__ = [
    "Added",
    "AlertList",
    "Coding",
    "Edit",
    "Inspection",
    "MonitorRun",
    "Reading",
    "Replication",
    "Sample",
    "Selection",
    "StoredCorpus",
    "Validation",
    "View",
]
