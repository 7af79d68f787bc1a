"""A figure's data as the parts of a paper: its caption, text, tables and Word file."""
