"""`--table`: sheets that are laid over a table of the settings, and written from one."""
