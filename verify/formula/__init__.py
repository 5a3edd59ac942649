"""The typed tree that every statement is read into, with its readers and printers."""
