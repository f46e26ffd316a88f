"""Outside services, a file each. Nothing here runs until the user asks for it."""
