"""How a command fails: with one clear line and an exit code, never a traceback."""


class Refusal(Exception):
    """A check failed, or something said no. The exit code is 1."""


class WrongCall(Refusal):
    """The command line itself is at fault. The exit code is 2."""
