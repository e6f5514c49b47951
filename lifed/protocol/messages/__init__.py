"""What the daemon sends: results of commands, and the messages that carry them."""

from lifed.protocol.messages.archive import *
from lifed.protocol.messages.base import *
from lifed.protocol.messages.boards import *
from lifed.protocol.messages.envelopes import *
from lifed.protocol.messages.games import *
from lifed.protocol.messages.library import *
from lifed.protocol.messages.lobby import *
from lifed.protocol.messages.matches import *
from lifed.protocol.messages.people import *
from lifed.protocol.messages.questions import *
from lifed.protocol.messages.tasks import *
