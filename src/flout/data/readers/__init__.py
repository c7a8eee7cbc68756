"""Reading the files that a user supplies. Every table goes through `readers.table.read_table`."""
