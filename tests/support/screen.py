"""Running a command with a real terminal as its standard output."""

import contextlib
import fcntl
import os
import pty
import re
import struct
import termios


def on_screen(terminal, command, columns=200):
    """What the command shows, with its escape codes. It must write no error."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    process = terminal.start(command, stdout=theirs)
    os.close(theirs)
    seen = b""
    with contextlib.suppress(OSError):  # how Linux says that the other end has closed
        while data := os.read(ours, 65536):
            seen += data
    os.close(ours)
    assert process.communicate()[1] == ""
    return seen.decode().replace("\r\n", "\n")


def plain(text):
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text)
