"""Records: their form, their files, and how they fit a schema."""

from .properties import HistoryEntry as HistoryEntry
from .properties import Property as Property
from .properties import Value as Value
from .record import ActionRecord as ActionRecord
from .record import EventSpan as EventSpan
from .record import Extent as Extent
from .record import LinkRecord as LinkRecord
from .record import Mention as Mention
from .record import ObjectRecord as ObjectRecord
from .record import Record as Record
from .versions import FORMAT_VERSION as FORMAT_VERSION
