"""The one error that users see."""


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the problem and the fix."""
