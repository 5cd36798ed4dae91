"""The one exception that the commands print instead of a traceback."""


class SigncrfError(Exception):
    """A fault in the user's input or set-up. The message is one line naming the cause."""
