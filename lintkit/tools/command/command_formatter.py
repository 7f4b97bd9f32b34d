"""Any formatter that prints the formatted text, or rewrites the file that it is given."""

import codecs

from lintkit.model.check import File
from lintkit.tools.command.command import CommandTool
from lintkit.tools.formatter import Formatter
from lintkit.tools.style import Style


class CommandFormatter(CommandTool, Formatter):
    def style(self, path: str) -> Style:
        """The tool finds its own settings, so all that it needs is the path to find them for."""
        return Style(None, (("path", path), ), None)

    def format(self, file: File, style: Style) -> bytes:
        # The base of a renamed file is formatted at the new path, where its settings now are.
        path = dict(style.items)["path"]
        hide_mark = self._habits.trips_on_bom and not self._own.in_place
        mark = codecs.BOM_UTF8 if hide_mark and file.text.startswith(codecs.BOM_UTF8) else b""
        done = self.run(File(path, file.text.removeprefix(mark)))
        if done.status:
            raise self.failure(done)
        return mark + done.stdout
