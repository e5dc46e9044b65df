"""Export into a database that may hold earlier exports and the user's own work, in one transaction."""
