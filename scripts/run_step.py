"""Every job starts here, and calls the `main` of its step's script."""

from flout.runner.entry import start

start()
