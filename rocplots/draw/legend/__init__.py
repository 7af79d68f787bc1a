"""Legend tables and labels: setting them in type, and finding them room."""
