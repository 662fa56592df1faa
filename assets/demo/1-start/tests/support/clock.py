"""A clock that tests can stop."""

NOW = None


def freeze_time(at):
    global NOW
    NOW = at
