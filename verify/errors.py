"""The one error that the toolkit raises on purpose."""


class VerifyError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show without a traceback."""
