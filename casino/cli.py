"""The `chung` command, which is also `manage.py`."""

import gc
import os
import sys
import textwrap

import django
from django.core import management

from casino import processes

# These only read, and can take long beside a server.
IN_THE_BACKGROUND = {"backup", "export_rounds", "odds", "report", "verify"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
    try:
        if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
            print(_overview(os.path.basename(sys.argv[0])))
        else:
            if sys.argv[1] in IN_THE_BACKGROUND:
                processes.give_way()
            if sys.argv[1] in {*IN_THE_BACKGROUND, "import_rounds"}:
                processes.collect_less_often()
            management.execute_from_command_line(sys.argv)
            gc.freeze()  # the process is ending, so a last search for cycles is wasted
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)


def _overview(program: str) -> str:
    """Chung's own commands with what each does, where Django would list thirty bare names."""
    django.setup()
    from casino.commands import ChungCommand  # it needs the models

    lines = ["Chung: table management for Pai Gow Poker.", "", f"Usage: {program} COMMAND ...", ""]
    for name, app in sorted(management.get_commands().items()):
        command = None if app.startswith("django") else management.load_command_class(app, name)
        if isinstance(command, ChungCommand):
            lead, indent = f"  {name:<20}", " " * 22
            lines += textwrap.wrap(command.help, 100, initial_indent=lead, subsequent_indent=indent)
    lines += [
        "",
        f"To look around:       {program} serve --demo",
        f"A command's options:  {program} help COMMAND",
        f"Django's as well:     {program} help --commands",
    ]
    return "\n".join(lines)
