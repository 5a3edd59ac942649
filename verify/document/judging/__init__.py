"""From a link and its premises, as text, to its status. Nothing here knows of files or of other links."""
