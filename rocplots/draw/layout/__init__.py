"""Where the axes go, in the package's own figures and in a user's."""
